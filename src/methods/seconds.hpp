#pragma once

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

/// Those sets side by side, in that order, from one decoding of the video. A column's name tells
/// its set, and its values don't depend on which other sets are measured.
[[nodiscard]] Features measure_seconds(media::Video& video, SecondSets sets,
                                       const FusionOptions& options);

}  // namespace keyreel::methods
