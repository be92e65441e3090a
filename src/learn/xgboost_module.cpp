// The only code that sees XGBoost.

#include <omp.h>
#include <xgboost/c_api.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <ranges>
#include <stdexcept>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "keyreel/error.hpp"
#include "learn/odds.hpp"
#include "learn/xgboost.hpp"

namespace keyreel::learn {
namespace {

constexpr int tree_count = 400;
/// Half of XGBoost's default. Most of its time goes on trying each bin of each column.
constexpr int bin_limit = 128;

void check(int status) {
    if (status == 0) return;
    const std::string_view message = XGBGetLastError();
    throw Error(fmt::format("XGBoost failed: {}", message.substr(0, message.find('\n'))));
}

using Handle = std::unique_ptr<void, int (*)(void*)>;

/// Describes `values` as NumPy's array interface does.
std::string describe(const std::vector<float>& values, std::size_t columns) {
    return fmt::format(R"({{"data":[{},true],"shape":[{},{}],"typestr":"{}f4","version":3}})",
                       reinterpret_cast<std::uintptr_t>(values.data()), values.size() / columns,
                       columns, std::endian::native == std::endian::little ? '<' : '>');
}

/// XGBoost bins the rows as it reads them from an iterator. This one has a single batch.
Handle bin_rows(const TrainingSet& set, int threads) {
    DMatrixHandle handle = nullptr;
    check(XGProxyDMatrixCreate(&handle));
    const Handle batch(handle, XGDMatrixFree);
    const std::vector<float> values = set.values();
    check(XGProxyDMatrixSetDataDense(batch.get(), describe(values, set.columns).c_str()));

    int batches_left = 1;
    const auto rewind = [](void* left) { *static_cast<int*>(left) = 1; };
    const auto next = [](void* left) { return std::exchange(*static_cast<int*>(left), 0); };
    const std::string settings =
        fmt::format(R"({{"missing":NaN,"nthread":{},"max_bin":{}}})", threads, bin_limit);
    check(XGQuantileDMatrixCreateFromCallback(&batches_left, batch.get(), nullptr, rewind, next,
                                              settings.c_str(), &handle));
    return {handle, XGDMatrixFree};
}

/// Sums of such numbers are exact in doubles, whichever way XGBoost's threads share them out.
float on_grid(double value) {
    constexpr double steps = 1 << 30;
    return static_cast<std::int64_t>(value * steps) / steps;
}

template <class Number>
Number number_after(std::string_view mark, std::string_view line) {
    const std::size_t at = line.find(mark);
    Number number{};
    if (at == std::string_view::npos ||
        std::from_chars(line.data() + at + mark.size(), line.data() + line.size(), number).ec !=
            std::errc{}) {
        throw std::logic_error(fmt::format("XGBoost described a node as \"{}\"", line));
    }
    return number;
}

/// A dump has a line for each node, in preorder: "0:[f3<0.25] yes=1,no=2,…" or "1:leaf=-0.5".
Tree parse_tree(std::string_view dump) {
    Tree tree;
    for (const auto characters : std::views::split(dump, '\n')) {
        const std::string_view line(characters.begin(), characters.end());
        if (line.find("leaf=") != std::string_view::npos) {
            tree.push_back({.value = number_after<float>("leaf=", line)});
        } else if (!line.empty()) {
            tree.push_back(
                {number_after<std::int32_t>("[f", line), number_after<float>("<", line)});
        }
    }
    return tree;
}

/// XGBoost, on gradients that are worked out here.
class Booster {
public:
    Booster(const TrainingSet& set, int threads)
        : targets_(set.targets),
          threads_(threads),
          prior_(to_log_odds(set.mean_target())),
          rows_(bin_rows(set, threads)) {
        DMatrixHandle rows = rows_.get();
        BoosterHandle handle = nullptr;
        check(XGBoosterCreate(&rows, 1, &handle));
        booster_.reset(handle);
        check(XGBoosterSetParam(handle, "nthread", std::to_string(threads).c_str()));
        check(XGBoosterSetParam(handle, "max_bin", std::to_string(bin_limit).c_str()));
        check(XGBoosterSetParam(handle, "base_score", "0"));
    }

    void add_tree(int number) {
        const float* sums = tree_sums();
#pragma omp parallel for num_threads(threads_)
        for (std::size_t row = 0; row < targets_.size(); ++row) {
            const double probability = to_probability(prior_ + sums[row]);
            slopes_[row] = on_grid(probability - targets_[row]);
            bends_[row] = on_grid(probability * (1 - probability));
        }
        check(XGBoosterTrainOneIter(booster_.get(), rows_.get(), number,
                                    describe(slopes_, 1).c_str(), describe(bends_, 1).c_str()));
    }

    /// The first is a lone leaf that holds the prior.
    [[nodiscard]] std::vector<Tree> trees() const {
        bst_ulong count = 0;
        const char** dumps = nullptr;
        check(XGBoosterDumpModelEx(booster_.get(), "", 0, "text", &count, &dumps));
        std::vector<Tree> trees(1, Tree{{.value = prior_}});
        for (const char* dump : std::span(dumps, count)) trees.push_back(parse_tree(dump));
        return trees;
    }

private:
    /// For each row, the sum of the answers so far. XGBoost keeps these up to date.
    const float* tree_sums() {
        constexpr const char* margins =
            R"({"type":1,"training":true,"iteration_begin":0,"iteration_end":0,"strict_shape":false})";
        const bst_ulong* shape = nullptr;
        bst_ulong dimensions = 0;
        const float* sums = nullptr;
        check(XGBoosterPredictFromDMatrix(booster_.get(), rows_.get(), margins, &shape, &dimensions,
                                          &sums));
        return sums;
    }

    const std::vector<float>& targets_;
    int threads_;
    float prior_;
    Handle rows_;
    Handle booster_{nullptr, XGBoosterFree};
    std::vector<float> slopes_ = std::vector<float>(targets_.size());
    std::vector<float> bends_ = std::vector<float>(targets_.size());
};

/// Releases OpenMP's idle threads, so that a forked process does not wait for them. GCC's runtime
/// ends them; LLVM's puts them to sleep, and starts afresh after a fork. A hard pause would end
/// those too, but crashes any other thread that is using OpenMP.
struct ThreadReleaser {
    ~ThreadReleaser() { omp_pause_resource_all(omp_pause_soft); }
};

std::vector<Tree> boost(const TrainingSet& set, const FitOptions& options) {
    const ThreadReleaser releaser;
    Booster booster(set, options.threads);
    for (int tree = 0; tree < tree_count; ++tree) {
        booster.add_tree(tree);
        if (options.progress) options.progress((tree + 1.0) / tree_count);
    }
    return booster.trees();
}

}  // namespace
}  // namespace keyreel::learn

extern "C" [[gnu::visibility("default")]] const keyreel::learn::XgboostModule* keyreel_module() {
    static constexpr keyreel::learn::XgboostModule module{keyreel::learn::boost};
    return &module;
}
