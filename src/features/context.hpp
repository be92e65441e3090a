#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "keyreel/feature_table.hpp"

namespace keyreel::features {

/// How the names of a network's features begin, and those of `context_of`'s blends of them.
inline constexpr std::string_view deep_prefix = "deep_";
inline constexpr std::string_view blended_prefix = "blended_";

/// What `--features context` learns from; docs/importance.md defines the columns. The input has
/// the columns of features/cues.hpp, and deep_0, deep_1 and so on. The rows stay the same, and the
/// time taken is linear in them.
[[nodiscard]] FeatureTable context_of(const FeatureTable& cues_and_deep);

/// The columns of `context_of`, in order, given that many deep features.
[[nodiscard]] std::vector<std::string> context_names(std::size_t deep_width);

/// For each of so many seconds: from 0 at either end to 1 in the middle, or two minutes inwards.
[[nodiscard]] std::vector<float> inwardness_of(std::size_t seconds);

}  // namespace keyreel::features
