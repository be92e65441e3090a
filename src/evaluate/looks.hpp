#pragma once

#include <vector>

#include "evaluate/hues.hpp"
#include "keyreel/feature_table.hpp"

// Reading the table that measure_looks() makes.

namespace keyreel::evaluate {

/// When each segment but the first begins.
[[nodiscard]] std::vector<double> segment_starts(const FeatureTable& looks);

/// For each row. The looks must have been measured for key frame labels.
[[nodiscard]] std::vector<Hues> hues_in(const FeatureTable& looks);

}  // namespace keyreel::evaluate
