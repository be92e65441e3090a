#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "datasets/dataset.hpp"

namespace keyreel::evaluate {

/// Deals `videos` into that many folds at random, or into one for each if they are fewer. Every
/// video is tested once. There are at least two videos and two folds.
[[nodiscard]] std::vector<datasets::Split> deal_folds(std::vector<std::size_t> videos,
                                                      std::size_t folds, std::uint64_t seed);

}  // namespace keyreel::evaluate
