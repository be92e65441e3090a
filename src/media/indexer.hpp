#pragma once

#include "core/video_index.hpp"
#include "keyreel/analysis.hpp"
#include "media/demuxer.hpp"

namespace keyreel::media {

/// Reads a freshly opened `demuxer` to its end and indexes its video stream. Decodes nothing.
/// Throws InputError if there is no frame, and Cancelled.
[[nodiscard]] VideoIndex read_index(Demuxer& demuxer, const Input& input, const RunOptions& run);

}  // namespace keyreel::media
