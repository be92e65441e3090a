#pragma once

#include <vector>

#include "keyreel/feature_table.hpp"

namespace keyreel::features {

/// A score from 0 to 1 for each row of a CueMeter's table, without labels. Each cue counts by how
/// it stands out within this video, so an ordinary second scores about a half.
[[nodiscard]] std::vector<double> score_importance(const FeatureTable& cues);

}  // namespace keyreel::features
