#pragma once

#include "core/scores.hpp"
#include "keyreel/feature_table.hpp"

namespace keyreel::features {

/// The coding method's score without a model, for a table of the coding features. It chooses
/// bursts of activity and each cut that it finds. Only a cut scores 1, and it starts a new run.
[[nodiscard]] Scores score_coding(const FeatureTable& table);

}  // namespace keyreel::features
