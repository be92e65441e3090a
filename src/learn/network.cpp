#include "learn/network.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <random>

#include "core/module.hpp"
#include "core/parallel_for.hpp"
#include "keyreel/error.hpp"
#include "learn/odds.hpp"
#include "learn/training_set.hpp"
#include "learn/weights.hpp"
#include "neural/module.hpp"

namespace keyreel::learn {
namespace {

using neural::Architecture;
using Random = std::mt19937_64;

// A network sees a video through windows, in training and after. So its memory stays bounded, and
// the LSTM never runs for longer than it has learned to. Stored models depend on these lengths.
constexpr std::size_t window_rows = 32;
constexpr std::size_t lstm_warm_up = 16;
constexpr std::size_t windows_per_prediction = 64;

constexpr std::size_t windows_per_step = 16;
constexpr std::size_t rounds = 12;  ///< Each draws about as many rows as there are.
constexpr std::size_t fewest_round_steps = 10;
constexpr std::size_t most_round_steps = 200;
constexpr double peak_rate = 0.005;
constexpr double warm_up_steps = 10;
constexpr float input_noise = 0.4F;  ///< In deviations of a column.

constexpr std::size_t fewest_videos_to_hold_back = 10;
constexpr std::size_t held_back_one_in = 5;
constexpr std::size_t patience = 4;  ///< In rounds.

/// With fewer, a step is so small that threads mostly wait for each other, spinning.
constexpr std::size_t columns_per_thread = 512;

Architecture architecture_of(Learner learner, std::size_t columns) {
    return {learner == Learner::lstm ? Architecture::Kind::lstm : Architecture::Kind::cnn,
            static_cast<std::int64_t>(columns)};
}

/// The rows at a window's ends that only give context to the rest, unless the video ends there.
struct Margins {
    std::size_t before = 0;
    std::size_t after = 0;

    explicit Margins(const Architecture& architecture) {
        const bool lstm = architecture.kind == Architecture::Kind::lstm;
        after = lstm ? 0 : neural::cnn_kernel / 2;
        before = lstm ? lstm_warm_up : after;
    }

    /// The first row of the window that scores the rows from `scored` on.
    [[nodiscard]] std::size_t window_start(std::size_t scored) const {
        return scored - std::min(scored, before);
    }
    [[nodiscard]] std::size_t scored_rows() const { return window_rows - before - after; }
};

/// Adds the window that starts at row `first`. Beyond the video's end it holds zeros.
void add_window(neural::Windows& windows, const Matrix& features, std::size_t first) {
    const std::size_t rows = std::min(window_rows, features.rows - first);
    const float* source = features.row(first).data();
    windows.values.insert(windows.values.end(), source, source + rows * features.columns);
    windows.length = window_rows;
    windows.values.resize(++windows.count * window_rows * features.columns);
}

class Network final : public Predictor {
public:
    Network(const Architecture& architecture, std::vector<float> weights)
        : architecture_(architecture), margins_(architecture), weights_(std::move(weights)) {}

    [[nodiscard]] std::vector<float> predict(const Matrix& features, int threads) const override {
        std::vector<float> scores(features.rows);
        parallel_blocks(
            features.rows, windows_per_prediction * margins_.scored_rows(), threads,
            [&](std::size_t first, std::size_t end) { score(features, first, end, scores); });
        return scores;
    }

private:
    void score(const Matrix& features, std::size_t first, std::size_t end,
               std::span<float> scores) const {
        const std::size_t step = margins_.scored_rows();
        neural::Windows windows;
        for (std::size_t row = first; row < end; row += step) {
            add_window(windows, features, margins_.window_start(row));
        }
        const std::vector<float> log_odds =
            load_module<neural::Module>().log_odds(architecture_, weights_, windows);
        for (std::size_t row = first; row < end; ++row) {
            const std::size_t window = (row - first) / step;
            const std::size_t start = margins_.window_start(first + window * step);
            scores[row] = to_probability(log_odds[window * window_rows + row - start]);
            if (std::isnan(scores[row])) throw InputError("the network's weights overflow");
        }
    }

    Architecture architecture_;
    Margins margins_;
    std::vector<float> weights_;
};

/// The deviation of a matrix's first weights, against the one that would keep a signal's size.
float initial_gain(const neural::Parameter& matrix) {
    const bool between_lstm_layers =
        matrix.name.starts_with("lstm.weight_ih") && !matrix.name.ends_with("_l0");
    return between_lstm_layers ? 3 : 0.1F;  // Half-shut gates pass about a third of a signal.
}

/// A network starts out giving the mean, and an LSTM with a short memory. With the usual open
/// forget gates it learns a few short videos by heart before it finds the simplest rule in them.
std::vector<float> initial_weights(const Architecture& architecture, double mean_target,
                                   Random& random) {
    constexpr float forget_bias = -1;
    std::vector<float> weights;
    for (const neural::Parameter& parameter : architecture.parameters()) {
        const auto own = weights.insert(weights.end(), parameter.size(), 0.0F);
        if (parameter.shape.size() > 1) {
            const std::int64_t inputs = parameter.size() / parameter.shape.front();
            std::normal_distribution<float> normal(0, initial_gain(parameter) / std::sqrt(inputs));
            std::generate(own, weights.end(), [&] { return normal(random); });
        } else if (parameter.name.starts_with("lstm.bias_ih")) {
            std::fill_n(own + neural::lstm_units, neural::lstm_units, forget_bias);
        }
    }
    weights.back() = to_log_odds(mean_target);
    return weights;
}

/// The training videos: those to learn from, and those held back to tell when to stop.
class Course {
public:
    Course(std::span<const Example> examples, const Architecture& architecture, Random& random)
        : reach_(Margins(architecture).after), random_(random) {
        for (const Example& example : examples) {
            if (example.features.rows > 0) taught_.push_back(&example);
        }
        if (taught_.size() >= fewest_videos_to_hold_back) {
            std::ranges::shuffle(taught_, random);
            const auto split = taught_.end() - taught_.size() / held_back_one_in;
            held_back_.assign(split, taught_.end());
            taught_.erase(split, taught_.end());
        }
        for (const Example* example : taught_) ends_.push_back(rows_ += example->features.rows);
    }

    [[nodiscard]] std::size_t round_steps() const {
        return std::clamp(rows_ / (windows_per_step * window_rows), fewest_round_steps,
                          most_round_steps);
    }

    [[nodiscard]] neural::Lesson next_lesson() {
        neural::Lesson lesson;
        const std::size_t windows = std::min(windows_per_step, block_count(rows_, window_rows));
        for (std::size_t window = 0; window < windows; ++window) add_random_window(lesson);
        const auto counted = static_cast<float>(std::ranges::count(lesson.shares, 1));
        for (float& share : lesson.shares) share /= counted;
        return lesson;
    }

    /// The summed squared error on the videos held back: 0 if there are none.
    [[nodiscard]] double held_back_error(const Network& network, int threads) const {
        double sum = 0;
        for (const Example* example : held_back_) {
            const std::vector<float> scores = network.predict(example->features, threads);
            for (std::size_t row = 0; row < scores.size(); ++row) {
                sum += std::pow(scores[row] - example->targets[row], 2);
            }
        }
        return sum;
    }

private:
    /// One that holds a row drawn from all videos' rows, at a random place in it.
    void add_random_window(neural::Lesson& lesson) {
        const std::size_t drawn = random_() % rows_;
        const auto end = std::ranges::upper_bound(ends_, drawn);
        const auto& [features, targets] = *taught_[end - ends_.begin()];
        const std::size_t row = drawn - (*end - features.rows);
        const std::size_t length = std::min(window_rows, features.rows);
        const std::size_t first =
            std::min(row - std::min(row, random_() % window_rows), features.rows - length);

        const std::size_t filled = lesson.windows.values.size();
        add_window(lesson.windows, features, first);
        add_noise(std::span(lesson.windows.values).subspan(filled, length * features.columns));
        // A convolution's outermost rows lack neighbours that the video has.
        const std::size_t from = first == 0 ? 0 : reach_;
        const std::size_t to = first + length == features.rows ? length : length - reach_;
        for (std::size_t index = 0; index < window_rows; ++index) {
            const bool counts = from <= index && index < to;
            lesson.targets.push_back(counts ? targets[first + index] : 0);
            lesson.shares.push_back(counts ? 1 : 0);
        }
    }

    /// Keeps a network from learning a few videos by heart.
    void add_noise(std::span<float> values) {
        constexpr float bound = input_noise * std::numbers::sqrt3_v<float>;
        std::uniform_real_distribution<float> noise(-bound, bound);
        for (float& value : values) value += noise(random_);
    }

    std::size_t reach_;
    Random& random_;
    std::vector<const Example*> taught_;
    std::vector<const Example*> held_back_;
    std::vector<std::size_t> ends_;  ///< For each of `taught_`: the rows up to its end.
    std::size_t rows_ = 0;
};

/// Rises at first, then falls to nothing along a cosine.
double learning_rate(std::size_t step, double share_done) {
    return peak_rate * std::min(1.0, (step + 1) / warm_up_steps) *
           (1 + std::cos(std::numbers::pi * share_done)) / 2;
}

Weights by_name(const Architecture& architecture, const std::vector<float>& all) {
    Weights weights;
    auto next = all.begin();
    for (const neural::Parameter& parameter : architecture.parameters()) {
        weights[parameter.name] = std::vector(next, next + parameter.size());
        next += parameter.size();
    }
    return weights;
}

}  // namespace

Weights fit_network(Learner learner, std::span<const Example> examples, const FitOptions& options) {
    const TrainingSet set(examples);
    const Architecture architecture = architecture_of(learner, set.columns);
    Random random(options.seed);
    Course course(examples, architecture, random);
    std::vector<float> best = initial_weights(architecture, set.mean_target(), random);
    const int threads =
        std::min<int>(options.threads, block_count(set.columns, columns_per_thread));
    const auto trainer =
        load_module<neural::Module>().start_training(architecture, best, options.device, threads);

    const std::size_t steps = course.round_steps();
    double least_error = std::numeric_limits<double>::infinity();
    for (std::size_t round = 0, best_round = 0; round < rounds && round <= best_round + patience;
         ++round) {
        for (std::size_t step = round * steps; step < (round + 1) * steps; ++step) {
            const double done = static_cast<double>(step) / static_cast<double>(rounds * steps);
            if (options.progress) options.progress(done);
            trainer->learn(course.next_lesson(), learning_rate(step, done));
        }
        std::vector<float> weights = trainer->weights();
        const double error = course.held_back_error({architecture, weights}, options.threads);
        if (error <= least_error) {
            least_error = error;
            best = std::move(weights);
            best_round = round;
        }
    }
    return by_name(architecture, best);
}

std::unique_ptr<Predictor> network_predictor(Learner learner, const Weights& weights,
                                             std::size_t columns) {
    const Architecture architecture = architecture_of(learner, columns);
    std::vector<float> all;
    for (const neural::Parameter& parameter : architecture.parameters()) {
        const auto& array = checked_array<float>(weights, parameter.name, parameter.size());
        all.insert(all.end(), array.begin(), array.end());
    }
    return std::make_unique<Network>(architecture, std::move(all));
}

}  // namespace keyreel::learn
