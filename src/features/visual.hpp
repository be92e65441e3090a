#pragma once

#include <string>
#include <vector>

namespace keyreel::features {

/// The 88 columns that docs/visual.md defines.
[[nodiscard]] std::vector<std::string> visual_feature_names();

}  // namespace keyreel::features
