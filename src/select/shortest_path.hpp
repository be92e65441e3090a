#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "select/cost_matrix.hpp"

namespace keyreel::select {

/// Chooses `count` candidates (2 to all), with the first and the last among them, so that the sum
/// of the points' costs is least when each is served by the chosen one before it or after it,
/// whichever costs less. Candidate i is point `places[i]`, and those ascend, as does the result.
[[nodiscard]] std::vector<std::size_t> shortest_path(const CostMatrix& matrix,
                                                     std::span<const std::size_t> places,
                                                     std::size_t count, int threads);

}  // namespace keyreel::select
