#pragma once

#include <optional>
#include <vector>

#include "keyreel/analysis.hpp"
#include "media/video.hpp"
#include "methods/onlooker.hpp"
#include "select/score_track.hpp"
#include "select/view.hpp"

namespace keyreel::methods {

/// Picks key frames by the scores in `track`, or without any by the content, and hands over their
/// stills. The onlooker shares the first pass, which changes no pick. There is at least one, and
/// there are fewer than `options.count` only if there are no more pictures.
[[nodiscard]] std::vector<Keyframe> pick_keyframes(media::Video& video,
                                                   const KeyframeOptions& options,
                                                   const std::optional<select::ScoreTrack>& track,
                                                   const StillCallback& on_still = {},
                                                   Onlooker onlooker = {});

/// Makes key frames of `picks`, which are in time order, and hands over their stills.
[[nodiscard]] std::vector<Keyframe> take_keyframes(media::Video& video,
                                                   const std::vector<select::Pick>& picks,
                                                   std::optional<int> width,
                                                   const StillCallback& on_still);

}  // namespace keyreel::methods
