#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "keyreel/feature_table.hpp"

namespace keyreel::features {

/// What `--features context` learns from; docs/importance.md defines the columns. The input has
/// the columns of features/cues.hpp, and deep_0, deep_1 and so on. The rows stay the same, and the
/// time taken is linear in them.
[[nodiscard]] FeatureTable context_of(const FeatureTable& cues_and_deep);

/// The columns of `context_of`, in order, given that many deep features.
[[nodiscard]] std::vector<std::string> context_names(std::size_t deep_width);

}  // namespace keyreel::features
