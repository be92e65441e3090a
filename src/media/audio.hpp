#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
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

/// What reading a stretch of sound has met.
struct SoundReport {
    bool heard = false;           ///< Some sound was decoded there.
    std::vector<TimeRange> lost;  ///< Damaged sound, on the video's clock. Ascending.
};

/// Samples on the video's clock: sample 0 sounds with its first frame.
struct SampleRange {
    int rate = 0;
    std::int64_t first = 0;  ///< Before the video's end.
    std::int64_t end = 0;
};

using TakeSamples = std::function<void(std::span<const std::int16_t>)>;

/// Gives `take` exactly the samples of `range`, in order and a few at a time: the default track,
/// mixed to mono, and zeros where it has no sound. Throws Cancelled.
SoundReport read_mono(const Video& video, SampleRange range, const TakeSamples& take);

}  // namespace keyreel::media
