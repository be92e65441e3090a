#pragma once

#include <string>
#include <vector>

#include "keyreel/features.hpp"
#include "media/video.hpp"

namespace keyreel::methods {

[[nodiscard]] std::vector<std::string> audio_columns();

/// The audio features of the video's selection, in the rows of the auto set. Decodes no picture.
/// Throws Cancelled.
[[nodiscard]] Features measure_audio(media::Video& video);

}  // namespace keyreel::methods
