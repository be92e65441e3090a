#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/video_index.hpp"
#include "keyreel/analysis.hpp"
#include "select/motion.hpp"

// Which frames the multiview method measures.

namespace keyreel::methods {

/// The frames of `events`, or all of `selection` if nothing or nearly everything moves.
[[nodiscard]] std::vector<FrameRange> moving_stretches(std::span<const Event> events,
                                                       FrameRange selection);

/// `events`, which were found in `selection` with `options`, without their leads.
[[nodiscard]] std::vector<select::Motion> motions_of(const VideoIndex& index,
                                                     std::span<const Event> events,
                                                     const EventOptions& options,
                                                     FrameRange selection);

/// Five frames from each second of `stretches`, and each motion's best. Where that would give over
/// 12,000 it takes fewer, down to eight a stretch, and where the motions would get under four for
/// each of `count` picks, more. They are those that cost least to decode, and ascend.
[[nodiscard]] std::vector<std::int32_t> sample_stretches(const VideoIndex& index,
                                                         std::span<const FrameRange> stretches,
                                                         std::span<const select::Motion> motions,
                                                         int count);

}  // namespace keyreel::methods
