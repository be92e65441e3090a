#include "output/export_timecode.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace keyreel::output {

TimecodeClock::TimecodeClock(TimeBase frame_length, bool drop_frame)
    : per_second_(std::max(std::llround(1 / Time{1, frame_length}.seconds()), 1LL)) {
    const bool is_ntsc = Time{per_second_, frame_length} == Time{1001, {1, 1000}};
    dropped_ = drop_frame && is_ntsc && per_second_ % 30 == 0 ? per_second_ / 15 : 0;
}

std::int64_t TimecodeClock::dropped_within(std::int64_t minutes) const {
    return dropped_ * (minutes - (minutes / 10));
}

std::int64_t TimecodeClock::frames_per_day() const {
    constexpr std::int64_t minutes = 24 * 60;
    return (minutes * 60 * per_second_) - dropped_within(minutes);
}

std::string TimecodeClock::label(std::int64_t frame) const {
    const std::int64_t short_minute = (60 * per_second_) - dropped_;
    const std::int64_t ten_minutes = (10 * short_minute) + dropped_;
    const std::int64_t minutes =
        (frame / ten_minutes * 10) +
        (std::max<std::int64_t>((frame % ten_minutes) - dropped_, 0) / short_minute);
    const std::int64_t count = frame + dropped_within(minutes);
    return fmt::format("{:02}:{:02}:{:02}{}{:02}", minutes / 60, minutes % 60,
                       count / per_second_ % 60, drops_frames() ? ';' : ':', count % per_second_);
}

std::optional<std::int64_t> TimecodeClock::frame_of(std::string_view label) const {
    std::array<std::uint16_t, 4> fields{};
    for (std::uint16_t& field : fields) {
        const std::string_view digits = label.substr(0, label.find_first_of(":;.,"));
        const auto [rest, error] =
            std::from_chars(digits.data(), digits.data() + digits.size(), field);
        if (error != std::errc{} || rest != digits.data() + digits.size()) return std::nullopt;
        label.remove_prefix(std::min(digits.size() + 1, label.size()));
    }
    const auto [hour, minute, second, frame] = fields;
    if (!label.empty() || minute >= 60 || second >= 60) return std::nullopt;
    const std::int64_t minutes = (hour * 60) + minute;
    return (((minutes * 60) + second) * per_second_) + frame - dropped_within(minutes);
}

bool is_drop_frame(std::string_view label) {
    return label.find_first_of(";.,") != std::string_view::npos;
}

}  // namespace keyreel::output
