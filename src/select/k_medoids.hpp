#pragma once

#include <cstddef>
#include <vector>

#include "select/cost_matrix.hpp"

namespace keyreel::select {

/// Chooses `count` candidates (1 to all) so that the sum of each point's least cost is low: no
/// exchange of one for another lowers it. A greedy start, then the eager swaps of FasterPAM
/// (Schubert and Rousseeuw, 2021). The result ascends.
[[nodiscard]] std::vector<std::size_t> k_medoids(const CostMatrix& matrix, std::size_t count);

}  // namespace keyreel::select
