#include "learn/naive_bayes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/parallel_for.hpp"
#include "learn/odds.hpp"
#include "learn/score_rows.hpp"
#include "learn/weights.hpp"

namespace keyreel::learn {
namespace {

constexpr std::size_t summed_rows = 2048;
constexpr double smoothing = 1e-9;  ///< Of the greatest variance; added to all.

/// Weighted sums for each column. They are taken about a row of the set, so that a constant column
/// has no variance at all and a large offset costs no precision.
class Moments {
public:
    explicit Moments(const TrainingSet& set)
        : origin_(set.rows.front()), sums_(set.columns), squares_(set.columns) {}

    void add(const float* row, double weight) {
        if (weight == 0) return;
        weight_ += weight;
        for (std::size_t column = 0; column < sums_.size(); ++column) {
            const double offset = static_cast<double>(row[column]) - origin_[column];
            sums_[column] += weight * offset;
            squares_[column] += weight * offset * offset;
        }
    }

    void add(const Moments& other) {
        weight_ += other.weight_;
        for (std::size_t column = 0; column < sums_.size(); ++column) {
            sums_[column] += other.sums_[column];
            squares_[column] += other.squares_[column];
        }
    }

    [[nodiscard]] double mean(std::size_t column) const {
        return origin_[column] + average(sums_[column]);
    }
    [[nodiscard]] double variance(std::size_t column) const {
        return std::max(0.0, average(squares_[column]) - std::pow(average(sums_[column]), 2));
    }

private:
    [[nodiscard]] double average(double sum) const { return weight_ > 0 ? sum / weight_ : 0; }

    const float* origin_;
    double weight_ = 0;
    std::vector<double> sums_;
    std::vector<double> squares_;
};

/// Of the rows that are not chosen, and of those that are.
std::array<Moments, 2> class_moments(const TrainingSet& set, const FitOptions& options) {
    std::array total{Moments(set), Moments(set)};
    std::vector blocks(block_count(set.size(), summed_rows), total);
    const auto sum_block = [&](std::size_t first, std::size_t end) {
        auto& [others, chosen] = blocks[first / summed_rows];
        for (std::size_t row = first; row < end; ++row) {
            others.add(set.rows[row], 1.0 - set.targets[row]);
            chosen.add(set.rows[row], set.targets[row]);
        }
    };
    parallel_blocks(set.size(), summed_rows, options.threads, sum_block, options.progress);
    for (const auto& [others, chosen] : blocks) {
        total[0].add(others);
        total[1].add(chosen);
    }
    return total;
}

/// Works in doubles, which no product of a few floats overflows.
class NaiveBayes final : public Predictor {
public:
    NaiveBayes(const Weights& weights, std::size_t columns) {
        const double prior = checked_shares(weights, "prior", 1).front();
        const auto& means = checked_array<float>(weights, "means", 2 * columns);
        const auto& deviations = checked_array<float>(weights, "deviations", 2 * columns);
        if (std::ranges::any_of(deviations, [](float deviation) { return deviation <= 0; })) {
            refuse_array("deviations", "holds a number that is not positive");
        }
        bias_ = std::log(prior) - std::log1p(-prior);  // Infinite if there was only one class.
        for (std::size_t other = 0, chosen = columns; other < columns; ++other, ++chosen) {
            const auto& [no, yes] =
                bells_.emplace_back(Bell{means[other], 1.0 / deviations[other]},
                                    Bell{means[chosen], 1.0 / deviations[chosen]});
            bias_ += std::log(yes.sharpness / no.sharpness);
        }
    }

    [[nodiscard]] std::vector<float> predict(const Matrix& features, int threads) const override {
        return score_rows(features, threads, [&](const float* row) { return score(row); });
    }

private:
    struct Bell {
        double mean;
        double sharpness;  ///< One over the deviation.

        [[nodiscard]] double surprise(double value) const {
            const double deviations = (value - mean) * sharpness;
            return deviations * deviations / 2;
        }
    };

    [[nodiscard]] double score(const float* value) const {
        double log_odds = bias_;
        for (const auto& [no, yes] : bells_) {
            log_odds += no.surprise(*value) - yes.surprise(*value);
            ++value;
        }
        return to_probability(log_odds);
    }

    double bias_ = 0;
    std::vector<std::pair<Bell, Bell>> bells_;  ///< For each column: not chosen, and chosen.
};

}  // namespace

Weights fit_naive_bayes(const TrainingSet& set, const FitOptions& options) {
    const std::array<Moments, 2> classes = class_moments(set, options);
    Moments all = classes[0];
    all.add(classes[1]);
    double least_variance = std::numeric_limits<float>::min();
    for (std::size_t column = 0; column < set.columns; ++column) {
        least_variance = std::max(least_variance, smoothing * all.variance(column));
    }
    std::vector<float> means;
    std::vector<float> deviations;
    for (const Moments& moments : classes) {
        for (std::size_t column = 0; column < set.columns; ++column) {
            means.push_back(moments.mean(column));
            deviations.push_back(std::sqrt(moments.variance(column) + least_variance));
        }
    }
    return {{"prior", std::vector{static_cast<float>(set.mean_target())}},
            {"means", std::move(means)},
            {"deviations", std::move(deviations)}};
}

std::unique_ptr<Predictor> naive_bayes_predictor(const Weights& weights, std::size_t columns) {
    return std::make_unique<NaiveBayes>(weights, columns);
}

}  // namespace keyreel::learn
