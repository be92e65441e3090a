#pragma once

#include <span>
#include <vector>

#include "evaluate/panel.hpp"

// What methods learn, for rows that begin at `times`. The last row is as long as the one before
// it, and rows past the end of the labels get 0.

namespace keyreel::evaluate {

/// 1 for a row of which at least half is in someone's summary, else 0. Where grades give no
/// summary, 1 for a row in the upper half of their range.
[[nodiscard]] std::vector<float> union_targets(const Panel& panel, std::span<const double> times);

/// The stored importance or else people's mean label over each row, stretched to span 0 to 1. One
/// person's choice is 0 or 1.
[[nodiscard]] std::vector<float> mean_targets(const Panel& panel, std::span<const double> times);

/// 1 for a row that begins in an informative second, else 0.
[[nodiscard]] std::vector<float> informative_targets(const Panel& panel,
                                                     std::span<const double> times);

}  // namespace keyreel::evaluate
