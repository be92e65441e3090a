#include "learn/ranker.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

#include "keyreel/error.hpp"
#include "learn/logistic.hpp"
#include "learn/odds.hpp"
#include "learn/ranker_ridge.hpp"
#include "learn/weights.hpp"

namespace keyreel::learn {
namespace {

constexpr std::array ranker_penalties{30.0F, 10.0F, 3.0F, 1.0F, 0.3F, 0.1F, 0.03F};
constexpr std::array ranker_reaches{0, 1, 2, 4, 8, 16};
constexpr std::size_t ranker_folds = 5;

/// The defaults serve a single video, which leaves none to test on.
struct RankerSettings {
    float penalty = 1;
    int reach = 1;  ///< The deviation of the Gaussian that smooths the scores, in rows.
};

std::vector<double> smoothed(const std::vector<double>& values, int reach) {
    std::vector<double> bell{1};
    for (int lag = 1; lag <= 3 * reach; ++lag) {
        bell.push_back(std::exp(-0.5 * lag * lag / (reach * reach)));
    }
    std::vector<double> means(values.size());
    for (std::ptrdiff_t row = 0; row < std::ssize(values); ++row) {
        const std::ptrdiff_t end = std::min(row + std::ssize(bell), std::ssize(values));
        double weights = 0;
        for (auto near = std::max<std::ptrdiff_t>(row + 1 - std::ssize(bell), 0); near < end;
             ++near) {
            means[row] += bell[std::abs(near - row)] * values[near];
            weights += bell[std::abs(near - row)];
        }
        means[row] /= weights;
    }
    return means;
}

/// With a mean of 0 and a deviation of 1. Empty if the values are all the same.
std::vector<double> standings_of(std::vector<double> values) {
    if (std::ranges::adjacent_find(values, std::not_equal_to{}) == values.end()) return {};
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / values.size();
    for (double& value : values) value -= mean;
    const double squares = std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
    for (double& value : values) value /= std::sqrt(squares / values.size());
    return values;
}

/// Pearson's correlation of `scores` with the video's targets; 0 if they are constant.
double agreement_of(const std::vector<double>& scores, const RankedVideo& video) {
    const std::vector<double> standings = standings_of(scores);
    return std::inner_product(standings.begin(), standings.end(), video.standings.begin(), 0.0) /
           scores.size();
}

class RankerFit {
public:
    RankerFit(std::span<const Example> examples, const FitOptions& options)
        : examples_(examples), options_(options) {
        for (const auto& [features, targets] : examples) {
            std::vector<double> standings = standings_of({targets.begin(), targets.end()});
            if (!standings.empty()) videos_.push_back({&features, std::move(standings)});
        }
        if (videos_.empty()) {
            throw InputError(
                "the labels are the same throughout each video, so none can be ranked");
        }
    }

    [[nodiscard]] Weights weights() {
        const RankerSettings settings = videos_.size() > 1 ? best_settings() : RankerSettings{};
        std::vector<float> slopes(columns());
        solve(settings.penalty, slopes, [](std::size_t) { return true; });
        Weights weights = calibrated(slopes, settings.reach);
        weights["reach"] = std::vector<std::int32_t>{settings.reach};
        if (options_.progress) options_.progress(1);
        return weights;
    }

private:
    [[nodiscard]] std::size_t columns() const { return videos_.front().features->columns; }

    /// Fits `slopes` to the videos whose places `admit` takes.
    void solve(float penalty, std::span<float> slopes,
               const std::function<bool(std::size_t)>& admit) {
        std::vector<const RankedVideo*> admitted;
        for (std::size_t place = 0; place < videos_.size(); ++place) {
            if (admit(place)) admitted.push_back(&videos_[place]);
        }
        const double done = solved_++ / (1.0 + (ranker_folds * ranker_penalties.size()));
        fit_ridge(admitted, penalty, slopes, options_.threads, [&] {
            if (options_.progress) options_.progress(done);
        });
    }

    /// For each reach, the sum of the videos' agreements when each is left out with its fold.
    /// `slopes` has a row for each fold, from which its fit starts.
    [[nodiscard]] std::vector<double> agreements(float penalty, Matrix& slopes) {
        std::vector<double> sums(ranker_reaches.size());
        const std::size_t folds = slopes.rows;
        for (std::size_t fold = 0; fold < folds; ++fold) {
            solve(penalty, slopes.row(fold), [&](auto place) { return place % folds != fold; });
            for (std::size_t place = fold; place < videos_.size(); place += folds) {
                const auto scores = centred_sums(*videos_[place].features, slopes.row(fold));
                for (std::size_t i = 0; i < sums.size(); ++i) {
                    sums[i] += agreement_of(smoothed(scores, ranker_reaches[i]), videos_[place]);
                }
            }
        }
        return sums;
    }

    /// Lowers the penalty for as long as that helps.
    [[nodiscard]] RankerSettings best_settings() {
        Matrix slopes(std::min(ranker_folds, videos_.size()), columns());
        RankerSettings best;
        double highest = -std::numeric_limits<double>::infinity();
        for (const float penalty : ranker_penalties) {
            const std::vector<double> sums = agreements(penalty, slopes);
            const auto top = std::ranges::max_element(sums);
            if (*top <= highest) break;
            highest = *top;
            best = {penalty, ranker_reaches[top - sums.begin()]};
        }
        return best;
    }

    /// Scales `slopes` and finds an intercept, so that the scores are log odds of the targets.
    [[nodiscard]] Weights calibrated(std::vector<float> slopes, int reach) const {
        Example all;
        for (const auto& [features, targets] : examples_) {
            const std::vector<double> sums = smoothed(centred_sums(features, slopes), reach);
            all.features.values.insert(all.features.values.end(), sums.begin(), sums.end());
            all.targets.insert(all.targets.end(), targets.begin(), targets.end());
        }
        all.features.rows = all.targets.size();
        all.features.columns = 1;
        Weights weights = fit_logistic(TrainingSet({&all, 1}), {});
        // Only the size is taken, so that this step can't turn the order round.
        const float gain = std::abs(checked_array<float>(weights, "slopes").front());
        for (float& slope : slopes) slope *= gain;
        weights["slopes"] = std::move(slopes);
        return weights;
    }

    std::span<const Example> examples_;
    const FitOptions& options_;
    std::vector<RankedVideo> videos_;
    int solved_ = 0;
};

class Ranker final : public Predictor {
public:
    Ranker(const Weights& weights, std::size_t columns)
        : slopes_(checked_array<float>(weights, "slopes", columns)),
          intercept_(checked_array<float>(weights, "intercept", 1).front()),
          reach_(checked_array<std::int32_t>(weights, "reach", 1).front()) {
        if (reach_ < 0 || reach_ > ranker_reaches.back()) refuse_array("reach", "is out of range");
    }

    [[nodiscard]] std::vector<float> predict(const Matrix& features, int) const override {
        std::vector<float> scores;
        for (const double sum : smoothed(centred_sums(features, slopes_), reach_)) {
            // Only slopes or values that no fit gives can overflow.
            scores.push_back(to_probability(intercept_ + (std::isnan(sum) ? 0 : sum)));
        }
        return scores;
    }

private:
    std::vector<float> slopes_;
    double intercept_;
    int reach_;
};

}  // namespace

Weights fit_ranker(std::span<const Example> examples, const FitOptions& options) {
    return RankerFit(examples, options).weights();
}

std::unique_ptr<Predictor> ranker_predictor(const Weights& weights, std::size_t columns) {
    return std::make_unique<Ranker>(weights, columns);
}

}  // namespace keyreel::learn
