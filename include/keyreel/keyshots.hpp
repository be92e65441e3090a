#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "keyreel/analysis.hpp"
#include "keyreel/feature_table.hpp"

// The two steps by which the literature turns scores into a summary of key shots.

namespace keyreel {

/// The most rows for which find_change_points() is exact.
inline constexpr std::size_t max_exact_kts_rows = 1536;

/// Kernel temporal segmentation (KTS): the rows, ascending, at which a new segment begins. Row 0
/// is never one. With the n rows scaled to unit length, these m change points minimise
/// scatter / n + (m / 2n)(ln(n / m) + 1), where scatter is the rows' summed squared distance from
/// the means of their segments. A longer table than `max_exact_kts_rows` is segmented in
/// overlapping windows, in linear time. Of `run`, only the progress and the stop apply.
/// Throws OptionError if a value is not finite, and Cancelled.
[[nodiscard]] std::vector<std::size_t> find_change_points(const FeatureTable& table,
                                                          const RunOptions& run = {});

struct KnapsackItem {
    double value = 0;
    std::int64_t weight = 0;
};

/// The places, ascending, of the items that have the greatest total value within `capacity`.
/// Items of no positive value are left out. Throws OptionError if a value is not finite, or if a
/// weight or the capacity is negative.
[[nodiscard]] std::vector<std::size_t> solve_knapsack(std::span<const KnapsackItem> items,
                                                      std::int64_t capacity);

}  // namespace keyreel
