#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "learn/learner.hpp"

// The statistics that the stages before the learner rest on. All sums are in double precision.

namespace keyreel::learn {

/// The mean and the population deviation of each column, and its extremes.
struct Spread {
    std::vector<double> mean, deviation;
    std::vector<float> least, greatest;
};

/// Of `rows`, which are at least one, and of equal length.
[[nodiscard]] Spread spread_of(std::span<const std::span<const float>> rows);

/// Every row of `examples`.
[[nodiscard]] std::vector<std::span<const float>> rows_of(std::span<const Example> examples);

/// The sums of products of the centred columns. The targets count as one more column, the last.
struct Scatter {
    std::size_t observations = 0;
    std::size_t size = 0;
    std::vector<double> sums;  ///< `size` by `size`, symmetric.

    [[nodiscard]] double& at(std::size_t row, std::size_t column) {
        return sums[row * size + column];
    }
    [[nodiscard]] double at(std::size_t row, std::size_t column) const {
        return sums[row * size + column];
    }
};

/// `examples` have at least one row among them.
[[nodiscard]] Scatter scatter_of(std::span<const Example> examples);

/// The unit vector along which the features vary most. Its sign is arbitrary.
[[nodiscard]] std::vector<float> first_component(const Scatter& scatter);

/// The p-value of the F test for one term of a linear model. `remaining` is the residual sum of
/// squares with the term, as a share of that without; `freedom` is of the residuals with it.
[[nodiscard]] double term_p_value(double remaining, std::size_t freedom);

}  // namespace keyreel::learn
