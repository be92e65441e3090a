#pragma once

#include "media/ffmpeg.hpp"
#include "media/frame.hpp"

namespace keyreel::media {

/// Whether the frame is HDR, or has a wider gamut than sRGB.
[[nodiscard]] bool exceeds_srgb(const AVFrame& frame);

/// `source` as RGB24 in sRGB at `size`. HDR is tone-mapped and wide gamuts are converted.
[[nodiscard]] FramePtr to_srgb(const AVFrame& source, Size size);

}  // namespace keyreel::media
