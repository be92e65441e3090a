#pragma once

#include "core/scores.hpp"
#include "keyreel/feature_table.hpp"

namespace keyreel::features {

/// The fusion method's score without labels, from whichever of its cues the table has: audio and
/// visual features, deep ones, both, or `context_of` them. An ordinary second scores about a half,
/// and the `best_share` are chosen. The time taken is linear in the rows.
[[nodiscard]] Scores score_fusion(const FeatureTable& table);

}  // namespace keyreel::features
