#pragma once

#include <vector>

#include "core/video_index.hpp"

namespace keyreel::methods {

/// The parts of `frames` in which the packets' sizes leave room for a moving object that covers
/// `least_size` of the picture: in order and apart. Where the sizes tell nothing, that is all.
/// What creeps can cost less than this looks for, but it lasts, and so shows in the key frames.
[[nodiscard]] std::vector<FrameRange> find_costly_stretches(const VideoIndex& index,
                                                            FrameRange frames, double least_size);

}  // namespace keyreel::methods
