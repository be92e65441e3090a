#pragma once

#include <vector>

#include "keyreel/analysis.hpp"
#include "media/video.hpp"
#include "methods/onlooker.hpp"

namespace keyreel::methods {

/// Picks key frames and hands over their stills. The onlooker shares the first pass, which
/// changes no pick. There are fewer than `options.count` only if there are no more pictures.
[[nodiscard]] std::vector<Keyframe> pick_keyframes(media::Video& video,
                                                   const KeyframeOptions& options,
                                                   const StillCallback& on_still,
                                                   Onlooker onlooker);

}  // namespace keyreel::methods
