#pragma once

#include <cstdint>
#include <string>

#include "core/video_index.hpp"
#include "keyreel/analysis.hpp"
#include "media/ffmpeg.hpp"
#include "media/input.hpp"

namespace keyreel::media {

/// One file of a recording, opened and indexed.
struct Part {
    /// Throws InputError if `name` holds no video that can be decoded.
    Part(const std::string& name, const RunOptions& run);

    Input input;
    ParametersPtr parameters;  ///< Of the video stream.
    VideoIndex index;          ///< Its frames and times count from this file's start.
    Source source;             ///< Without a size, which takes a decoded frame.

    std::int64_t first_frame = 0;  ///< In the whole recording.
};

}  // namespace keyreel::media
