#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "learn/learner.hpp"

namespace keyreel::learn {

/// What a subsampler found in the training videos. Each gives a row one number, its novelty, and
/// keeps the rows whose novelty exceeds a threshold.
struct Subsampling {
    float threshold = 0;
    std::vector<float> direction;  ///< For `pca` alone: the first principal component.
};

/// `examples` have at least one row among them.
[[nodiscard]] Subsampling fit_subsampling(Subsampler subsampler, std::span<const Example> examples);

/// The rows of one video to keep, ascending: at least one, if it has any.
[[nodiscard]] std::vector<std::size_t> kept_rows(Subsampler subsampler, const Subsampling& fitted,
                                                 const Matrix& features);

}  // namespace keyreel::learn
