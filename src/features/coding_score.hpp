#pragma once

#include "core/scores.hpp"
#include "keyreel/feature_table.hpp"

namespace keyreel::features {

/// The coding method's score without a model, for a table of the coding features. It chooses the
/// start of every shot and bursts of activity, and no run of chosen rows crosses a cut.
[[nodiscard]] Scores score_coding(const FeatureTable& table);

}  // namespace keyreel::features
