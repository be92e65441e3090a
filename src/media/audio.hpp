#pragma once

#include <optional>
#include <stop_token>
#include <vector>

#include "media/video.hpp"

namespace keyreel::media {

/// How loud the sound is, on the video's clock. Value i covers the `step` seconds from
/// `start_seconds` + i × `step` on.
struct Loudness {
    static constexpr float silence = -100;  ///< The lowest value; also where there is no sound.

    double start_seconds = 0;
    double step = 0.02;
    std::vector<float> decibels;  ///< RMS over all channels, in dBFS.
};

/// Measures the video's selection. `track` counts from 1; without one, the file's default serves.
/// Absent if no sound can be decoded there. May run on another thread during a scan.
/// Throws OptionError for a track that isn't there, and Cancelled.
[[nodiscard]] std::optional<Loudness> measure_loudness(const Video& video, std::optional<int> track,
                                                       const std::stop_token& stop);

}  // namespace keyreel::media
