#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "media/video.hpp"

namespace keyreel::methods {

/// The frames worth looking at for key frames, ascending: every GOP's first, and as much more as
/// may hide a shot or an event. No more than `longest_unseen` seconds on end go unseen unless
/// nothing moves in them. It decodes a few key frames to learn where the camera stands still.
[[nodiscard]] std::vector<std::int32_t> plan_decoding(media::Video& video, double longest_unseen);

/// The frames to look at in order to see all that happens in `ranges`, which ascend.
[[nodiscard]] std::vector<std::int32_t> plan_ranges(const VideoIndex& index,
                                                    std::span<const FrameRange> ranges);

}  // namespace keyreel::methods
