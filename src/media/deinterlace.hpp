#pragma once

#include "media/ffmpeg.hpp"

namespace keyreel::media {

/// A copy of `woven` that shows its first field's instant. Where the two fields agree, both stay,
/// so still parts and film keep their full height; where they comb, the second is interpolated.
[[nodiscard]] FramePtr deinterlace(const AVFrame& woven);

}  // namespace keyreel::media
