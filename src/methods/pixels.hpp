#pragma once

#include "keyreel/features.hpp"
#include "media/video.hpp"

namespace keyreel::methods {

/// The pixels set.
[[nodiscard]] Features measure_pixels(media::Video& video);

}  // namespace keyreel::methods
