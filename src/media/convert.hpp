#pragma once

#include "media/ffmpeg.hpp"
#include "media/frame.hpp"

namespace keyreel::media {

/// Whether luma spans 0 to 255. Either the pixel format or the frame's tag can say so.
[[nodiscard]] bool is_full_range(const AVFrame& frame);

/// Whether each component lies in a plane of its own, as bytes or native 16-bit words.
[[nodiscard]] bool is_planar_yuv(const AVFrame& frame);

/// The size in samples of component 0, 1 or 2 of a planar picture.
[[nodiscard]] Size plane_size(const AVFrame& frame, int component);

/// Bits in each sample.
[[nodiscard]] int bit_depth(const AVFrame& frame);

/// `source` at another size and format, in full range, by the colour matrix that it is tagged with.
/// Untagged video counts as BT.601, as it does throughout FFmpeg. `filter` is a SWS_ flag.
[[nodiscard]] FramePtr convert(const AVFrame& source, Size size, AVPixelFormat format, int filter);

}  // namespace keyreel::media
