#pragma once

#include <string>
#include <vector>

#include "keyreel/features.hpp"
#include "media/video.hpp"

namespace keyreel::methods {

/// Which of the sets that have a row for each second to measure.
struct SecondSets {
    bool cues = false;
    bool audio = false;
    bool visual = false;
    bool deep = false;
};

/// Whether each option has one of its values. A caller or a file can hold any number.
[[nodiscard]] bool is_valid(const FusionOptions& options);

/// Throws OptionError unless they are valid.
void check_fusion(const FusionOptions& options);

/// The names of the columns that measure_seconds() gives. Those of the visual set begin with
/// "visual_", and the deep set's are deep_0, deep_1 and so on. Throws as check_fusion() does.
[[nodiscard]] std::vector<std::string> second_columns(SecondSets sets,
                                                      const FusionOptions& options);

/// Those sets side by side, in that order, from one decoding of the video. A column's values
/// don't depend on which other sets are measured, and `options.features` plays no part.
[[nodiscard]] Features measure_seconds(media::Video& video, SecondSets sets,
                                       const FusionOptions& options);

}  // namespace keyreel::methods
