#pragma once

#include <cmath>
#include <cstdint>

#include "media/ffmpeg.hpp"

namespace keyreel::media {

/// How a live stream is coded.
struct LiveFormat {
    ParametersPtr video;  ///< With the latest codec header. Its size may be unknown or outdated.
    ParametersPtr sound;  ///< Null if there is none that can be decoded.
};

/// The clock of live packets and their clips.
inline constexpr AVRational live_tick{1, 90'000};

[[nodiscard]] inline std::int64_t to_live_ticks(double seconds) {
    return std::llround(seconds * live_tick.den);
}

[[nodiscard]] inline double from_live_ticks(std::int64_t ticks) {
    return static_cast<double>(ticks) / live_tick.den;
}

}  // namespace keyreel::media
