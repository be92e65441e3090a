#pragma once

#include <cstddef>
#include <span>

#include "core/matrix.hpp"
#include "keyreel/analysis.hpp"
#include "select/kernels.hpp"

// The distances between every two of some rows, as a square matrix. Each call uses the threads of
// `run`, tells it of its progress, and throws Cancelled.

namespace keyreel::select {

/// Rows of `width` numbers, each with a weight over 0. There is at least one.
struct WeightedRows {
    Rows rows;
    std::size_t width = 0;
    std::span<const double> weights;
};

[[nodiscard]] Matrix euclidean_distances(const WeightedRows& set, const RunOptions& run);

/// Within the leading principal components: up to 16, each with at least 0.1% of the variance.
/// With all of them, rows that are wider than they are many would all be equally far apart.
[[nodiscard]] Matrix mahalanobis_distances(const WeightedRows& set, const RunOptions& run);

/// The variation of information, H(a) + H(b) - 2 I(a; b) in bits, between two rows' values at the
/// same places. Values fall in eight bins around the mean of all, each half a deviation wide but
/// for the outermost.
[[nodiscard]] Matrix information_distances(const WeightedRows& set, const RunOptions& run);

}  // namespace keyreel::select
