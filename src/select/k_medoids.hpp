#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace keyreel::select {

/// What it costs to let each candidate stand for each point.
struct CostMatrix {
    std::size_t candidates = 0;
    std::size_t points = 0;
    std::vector<float> costs;  ///< A row for each candidate. Finite, and not negative.

    [[nodiscard]] std::span<const float> row(std::size_t candidate) const {
        return std::span(costs).subspan(candidate * points, points);
    }
};

/// Chooses `count` candidates (1 to all) so that the sum of each point's least cost is low: no
/// exchange of one for another lowers it. A greedy start, then the eager swaps of FasterPAM
/// (Schubert and Rousseeuw, 2021). The result ascends.
[[nodiscard]] std::vector<std::size_t> k_medoids(const CostMatrix& matrix, std::size_t count);

}  // namespace keyreel::select
