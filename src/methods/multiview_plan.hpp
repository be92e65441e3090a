#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/video_index.hpp"

// Which frames the multiview method measures.

namespace keyreel::methods {

/// The frames of `events`, or all of `selection` if nothing or nearly everything moves.
[[nodiscard]] std::vector<FrameRange> moving_stretches(std::span<const Event> events,
                                                       FrameRange selection);

/// Five frames from each second of `stretches`, and each event's key frame. Where that would give
/// over 12,000 it takes fewer, down to eight a stretch, and where under four for each of `count`
/// picks, more. They are those that cost least to decode, and ascend.
[[nodiscard]] std::vector<std::int32_t> sample_stretches(const VideoIndex& index,
                                                         std::span<const FrameRange> stretches,
                                                         std::span<const Event> events, int count);

}  // namespace keyreel::methods
