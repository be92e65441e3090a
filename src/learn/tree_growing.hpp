#pragma once

#include <cstdint>
#include <limits>
#include <random>
#include <span>

#include "learn/bins.hpp"
#include "learn/kernels.hpp"
#include "learn/trees.hpp"

namespace keyreel::learn {

/// From 0 to `count` - 1. The standard's distributions differ from one library to the next.
[[nodiscard]] inline std::size_t draw_below(std::size_t count, std::mt19937_64& random) {
    return random() % count;
}

struct TreeRules {
    Impurity impurity = Impurity::gini;
    std::size_t columns_tried = 0;  ///< Drawn for each split; more if none of them varies.
    int depth_limit = std::numeric_limits<int>::max();
    std::size_t least_split = 2;  ///< Fewer rows make a leaf.
};

/// Grows a tree on `set`, which `columns` are the bins of. Row i counts `draws[i]` times, and some
/// row does. A leaf answers with its mean target. A threshold lies midway between the two sides.
[[nodiscard]] Tree grow_tree(const TrainingSet& set, std::span<const BinnedColumn> columns,
                             std::span<const std::uint32_t> draws, const TreeRules& rules,
                             std::mt19937_64& random);

}  // namespace keyreel::learn
