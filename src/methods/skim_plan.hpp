#pragma once

#include <cstdint>
#include <vector>

#include "core/video_index.hpp"

namespace keyreel::methods {

/// The frames of `range` to measure a skim's cues on, ascending: about a key frame a second, and
/// others only where the packets' sizes cannot stand in for them. Every frame, if that costs
/// little more, since the chosen clips then need no second look.
[[nodiscard]] std::vector<std::int32_t> plan_samples(const VideoIndex& index, FrameRange range);

}  // namespace keyreel::methods
