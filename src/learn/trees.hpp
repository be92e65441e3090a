#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "learn/learner.hpp"

// Decision trees as weights, whichever learner grew them, and prediction from those.

namespace keyreel::learn {

/// A tree is its nodes in preorder: a split, its left branch, its right branch. That needs no
/// links, so no file can describe a loop.
struct TreeNode {
    static constexpr std::int32_t leaf = -1;

    std::int32_t column = leaf;
    float value = 0;  ///< Rows below it in a split's column go left. A leaf's is the tree's answer.
};
using Tree = std::vector<TreeNode>;

[[nodiscard]] Weights to_weights(std::span<const Tree> trees);

/// Takes the mean of the trees' answers, which are from 0 to 1.
[[nodiscard]] std::unique_ptr<Predictor> forest_predictor(const Weights& weights,
                                                          std::size_t columns);

/// Takes the sum of the trees' answers as log-odds.
[[nodiscard]] std::unique_ptr<Predictor> boosted_predictor(const Weights& weights,
                                                           std::size_t columns);

}  // namespace keyreel::learn
