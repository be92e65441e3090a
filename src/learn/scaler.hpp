#pragma once

#include <span>
#include <vector>

#include "learn/learner.hpp"

namespace keyreel::learn {

/// Standardises columns. Each array has a number for each column.
struct Scaler {
    std::vector<float> mean;
    std::vector<float> deviation;  ///< 0 for a constant column, which always scales to 0.
    /// The greatest size of a scaled value: a little over the greatest in training, so that one
    /// wild feature can't decide a score alone.
    std::vector<float> limit;
};

/// `examples` have at least one row among them.
[[nodiscard]] Scaler fit_scaler(std::span<const Example> examples);

/// A value that is not a number scales to 0.
void scale(const Scaler& scaler, Matrix& features);

}  // namespace keyreel::learn
