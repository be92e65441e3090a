#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/matrix.hpp"

namespace keyreel::learn {

/// A video whose rows are compared with each other alone.
struct RankedVideo {
    const Matrix* features = nullptr;
    std::vector<double> standings;  ///< Its targets, with a mean of 0 and a deviation of 1.
};

/// For each row, the sum of its values times `slopes`, less the mean of those sums.
[[nodiscard]] std::vector<double> centred_sums(const Matrix& features,
                                               std::span<const float> slopes);

/// Ridge regression with an intercept for each video. It moves `slopes` to those that minimise
/// `penalty` × their squared length, plus the mean over the videos of the mean squared difference
/// of `centred_sums` from the standings. `on_step` is called often, and may throw.
void fit_ridge(std::span<const RankedVideo* const> videos, float penalty, std::span<float> slopes,
               int threads, const std::function<void()>& on_step);

}  // namespace keyreel::learn
