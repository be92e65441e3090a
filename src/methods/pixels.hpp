#pragma once

#include <vector>

#include "core/thumbnail.hpp"
#include "keyreel/features.hpp"
#include "media/video.hpp"

namespace keyreel::methods {

/// A frame's row of the pixels set: its thumbnail's Y', Cb and Cr, from 0 to 255.
[[nodiscard]] std::vector<float> pixels_of(const Thumbnail& picture);

/// The pixels set, with a row for each undamaged frame. Throws InputError if that would take over
/// 4 GB.
[[nodiscard]] Features measure_pixels(media::Video& video);

}  // namespace keyreel::methods
