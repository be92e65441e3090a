#pragma once

#include <optional>

#include "keyreel/features.hpp"
#include "media/video.hpp"

// From a video to the features of the coding method. See docs/coding.md.

namespace keyreel::methods {

/// A row for each selected frame. HEVC that the reader covers is read as it is, unless `reencode`
/// is set; all else is coded anew. The result's `options.reencode` tells which was done.
[[nodiscard]] Features measure_coding(media::Video& video, bool reencode);

/// The features of the video's own HEVC stream, with no picture decoded. None, and no trace in
/// `video`, if it has another codec or the reader can make nothing of it.
[[nodiscard]] std::optional<FeatureTable> read_as_coded(media::Video& video);

/// The features of the video scaled down and coded by x265.
[[nodiscard]] FeatureTable code_anew(media::Video& video);

}  // namespace keyreel::methods
