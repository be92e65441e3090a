#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace keyreel {

/// What a method or a model makes of the rows of a feature table.
struct Scores {
    std::vector<float> values;  ///< For each row, from 0 to 1.
    std::vector<bool> chosen;   ///< For each row: whether it would keep it, given no budget.
};

/// The share of a video that is taken for its best, where nothing else says how much is.
inline constexpr double best_share = 0.15;

/// Marks the `best_share` of `values` that are highest: at least one, and of equals the earlier.
[[nodiscard]] std::vector<bool> highest_of(std::span<const float> values);

/// That `share` of `all` rows, and at least one.
[[nodiscard]] std::ptrdiff_t count_for(double share, std::ptrdiff_t all);

}  // namespace keyreel
