#pragma once

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "learn/learner.hpp"

namespace keyreel::learn::made {

enum class Targets : std::uint8_t { labels, grades };

/// Normal rows, whose first and last columns tell their targets, though not for certain.
inline Example rows(std::size_t count, std::size_t columns, unsigned seed,
                    Targets targets = Targets::labels) {
    std::mt19937 random(seed);
    std::normal_distribution<float> normal;
    Example example{Matrix(count, columns), {}};
    std::ranges::generate(example.features.values, [&] { return normal(random); });
    for (std::size_t index = 0; index < count; ++index) {
        const std::span<const float> row = example.features.row(index);
        const float merit = 2 * row.front() - row.back() + normal(random) / 2 - 1;
        example.targets.push_back(targets == Targets::grades ? 1 / (1 + std::exp(-merit))
                                                             : static_cast<float>(merit > 0));
    }
    return example;
}

inline Weights fitted(Learner learner, const Example& example, const FitOptions& options = {}) {
    return fit(learner, {&example, 1}, options);
}

inline std::vector<float> scores(Learner learner, const Example& example, const Matrix& queries) {
    return make_predictor(learner, fitted(learner, example), queries.columns)->predict(queries, 1);
}

}  // namespace keyreel::learn::made
