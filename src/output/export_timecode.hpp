#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "keyreel/time.hpp"

namespace keyreel::output {

/// SMPTE timecode at one rate: a label, HH:MM:SS:FF, for each frame since midnight.
class TimecodeClock {
public:
    /// Drop-frame counting exists at 29.97 and its multiples; other rates ignore `drop_frame`.
    TimecodeClock(TimeBase frame_length, bool drop_frame);

    [[nodiscard]] bool drops_frames() const { return dropped_ > 0; }
    [[nodiscard]] std::int64_t frames_per_day() const;

    /// With ";" before the frames if drop-frame. Hours count on past 23.
    [[nodiscard]] std::string label(std::int64_t frame) const;

    /// The frame of a label, whatever its separators. Absent if it is not a timecode.
    [[nodiscard]] std::optional<std::int64_t> frame_of(std::string_view label) const;

private:
    [[nodiscard]] std::int64_t dropped_within(std::int64_t minutes) const;

    std::int64_t per_second_;  ///< Labels: 30 at 29.97.
    std::int64_t dropped_;     ///< Labels that each minute skips, but for every tenth.
};

/// Whether a label is written as drop-frame.
[[nodiscard]] bool is_drop_frame(std::string_view label);

}  // namespace keyreel::output
