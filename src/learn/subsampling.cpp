#include "learn/subsampling.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "learn/statistics.hpp"

namespace keyreel::learn {
namespace {

using Row = std::span<const float>;

constexpr double activity_multiplier = 0.3;
constexpr std::size_t cosine_dropped_percent = 90;

/// Novelty is compared in the precision in which the threshold is stored, so that ties stay ties.
float narrow(double value) {
    constexpr double limit = std::numeric_limits<float>::max();
    return static_cast<float>(std::clamp(value, -limit, limit));
}

template <class Numbers>
double sum_of(const Numbers& numbers) {
    return std::accumulate(numbers.begin(), numbers.end(), 0.0);
}

/// The paper's features are never negative. With others, a plain sum could drop every row.
template <class Numbers>
double sum_of_sizes(const Numbers& numbers) {
    return std::accumulate(numbers.begin(), numbers.end(), 0.0,
                           [](double sum, double number) { return sum + std::abs(number); });
}

double exact_dot(Row a, Row b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus<>(),
                              [](double x, double y) { return x * y; });
}

/// One less the cosine. A row of zeros is like another, and unlike all the rest.
double cosine_distance(Row a, Row b) {
    const double a_squared = exact_dot(a, a);
    const double b_squared = exact_dot(b, b);
    if (a_squared == 0 || b_squared == 0) return a_squared == b_squared ? 0 : 1;
    return 1 - exact_dot(a, b) / std::sqrt(a_squared * b_squared);
}

/// Of each row that has one. A video's last row has no successor to be compared with.
std::vector<float> novelties(Subsampler subsampler, Row direction, const Matrix& features) {
    std::vector<float> result;
    for (std::size_t index = 0; index < features.rows; ++index) {
        const Row row = features.row(index);
        if (subsampler == Subsampler::activity) {
            result.push_back(narrow(sum_of_sizes(row)));
        } else if (subsampler != Subsampler::none && index + 1 < features.rows) {
            const Row next = features.row(index + 1);
            result.push_back(
                narrow(subsampler == Subsampler::pca
                           ? std::abs(exact_dot(next, direction) - exact_dot(row, direction))
                           : cosine_distance(row, next)));
        }
    }
    return result;
}

float activity_threshold(std::span<const Example> examples) {
    std::vector<Row> rows;
    for (const Example& example : examples) {
        for (std::size_t row = 0; row < example.features.rows; ++row) {
            if (example.targets[row] < 0.5F) rows.push_back(example.features.row(row));
        }
    }
    const Spread spread = spread_of(rows.empty() ? rows_of(examples) : rows);
    return narrow(activity_multiplier * (sum_of_sizes(spread.mean) + sum_of(spread.deviation)));
}

}  // namespace

Subsampling fit_subsampling(Subsampler subsampler, std::span<const Example> examples) {
    if (subsampler == Subsampler::activity) return {.threshold = activity_threshold(examples)};

    Subsampling fitted;
    if (subsampler == Subsampler::pca) fitted.direction = first_component(scatter_of(examples));
    std::vector<float> all;
    for (const Example& example : examples) {
        const auto own = novelties(subsampler, fitted.direction, example.features);
        all.insert(all.end(), own.begin(), own.end());
    }
    if (all.empty()) return fitted;
    if (subsampler == Subsampler::pca) {
        fitted.threshold = narrow(sum_of(all) / static_cast<double>(all.size()));
    } else {
        const auto last_dropped = all.begin() + (all.size() * cosine_dropped_percent - 1) / 100;
        std::ranges::nth_element(all, last_dropped);
        fitted.threshold = *last_dropped;
    }
    return fitted;
}

std::vector<std::size_t> kept_rows(Subsampler subsampler, const Subsampling& fitted,
                                   const Matrix& features) {
    const std::vector<float> novelty = novelties(subsampler, fitted.direction, features);
    std::vector<std::size_t> kept;
    for (std::size_t row = 0; row < features.rows; ++row) {
        if (row >= novelty.size() || novelty[row] > fitted.threshold) kept.push_back(row);
    }
    if (kept.empty() && !novelty.empty()) {
        kept.push_back(std::ranges::max_element(novelty) - novelty.begin());
    }
    return kept;
}

}  // namespace keyreel::learn
