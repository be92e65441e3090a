#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

namespace keyreel {

/// The length of one tick: `num / den` seconds. Both are positive.
struct TimeBase {
    std::int32_t num = 1;
    std::int32_t den = 1'000'000;

    friend bool operator==(TimeBase, TimeBase) = default;
};

/// An exact instant or length. Times of different bases compare by their true value.
struct Time {
    std::int64_t ticks = 0;
    TimeBase base;

    /// The nearest whole microsecond. Throws OptionError if `seconds` is not a finite time.
    [[nodiscard]] static Time from_seconds(double seconds);

    [[nodiscard]] double seconds() const;

    /// The same time in ticks of `other`, rounded down.
    [[nodiscard]] Time floor_to(TimeBase other) const;

    friend std::strong_ordering operator<=>(Time a, Time b);
    friend bool operator==(Time a, Time b) { return std::is_eq(a <=> b); }
};

/// From `start` up to, but not including, `end`.
struct TimeRange {
    Time start;
    Time end;

    [[nodiscard]] double seconds() const { return end.seconds() - start.seconds(); }

    friend bool operator==(const TimeRange&, const TimeRange&) = default;
};

/// Reads a time as people type it: "90", "90.5s", "1:30", "1:02:03.5", "2m" or "1h30m".
/// Throws OptionError, naming the forms that would be right.
[[nodiscard]] Time parse_time(std::string_view text);

/// "1:02:03.5" or, under an hour, "2:03.5", cut off after `decimals` (0 to 6) places.
[[nodiscard]] std::string format_time(Time time, int decimals = 0);

}  // namespace keyreel
