#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "keyreel/feature_table.hpp"

namespace keyreel::features {

/// The columns of `deep_cues_of`, in order.
inline constexpr std::array<std::string_view, 3> deep_cue_names{"scene_change", "scene_novelty",
                                                                "scene_recurrence"};

/// Those of the table's columns that hold a network's features.
[[nodiscard]] std::vector<const FeatureTable::Column*> deep_columns_of(const FeatureTable& table);

/// How each second's deep features stand to those of the other seconds. The time taken is linear
/// in the rows.
[[nodiscard]] FeatureTable deep_cues_of(const FeatureTable& table);

}  // namespace keyreel::features
