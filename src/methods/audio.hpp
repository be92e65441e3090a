#pragma once

#include "keyreel/features.hpp"
#include "media/video.hpp"

namespace keyreel::methods {

/// The audio features of the video's selection, in the rows of the auto set. Decodes no picture.
/// Throws Cancelled.
[[nodiscard]] Features measure_audio(media::Video& video);

}  // namespace keyreel::methods
