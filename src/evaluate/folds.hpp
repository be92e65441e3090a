#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "datasets/dataset.hpp"

namespace keyreel::evaluate {

/// Deals `videos` into that many folds at random, or into one for each if they are fewer. Every
/// video is tested once. There are at least two videos and two folds.
[[nodiscard]] std::vector<datasets::Split> deal_folds(std::vector<std::size_t> videos,
                                                      std::size_t folds, std::uint64_t seed);

/// The folds within the training videos of each outer fold.
struct InnerFolds {
    /// No two are alike. Each tests the rest of an outer fold's training videos and also that
    /// fold's own test videos, so that one fit can serve two outer folds.
    std::vector<datasets::Split> fits;
    std::vector<std::vector<std::size_t>> of_outer;  ///< Places in `fits`, for each outer fold.
};

/// Where two or more of the other folds' test videos make up a fold's training videos, they are
/// its inner folds; else four are dealt. Each outer fold trains on at least two videos.
[[nodiscard]] InnerFolds inner_folds(std::span<const datasets::Split> outer, std::uint64_t seed);

}  // namespace keyreel::evaluate
