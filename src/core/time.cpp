#include "keyreel/time.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "keyreel/error.hpp"

namespace keyreel {
namespace {

// 63 bits of ticks times two 31-bit factors always fit.
__extension__ using Wide = __int128;

constexpr std::int64_t microseconds = 1'000'000;
constexpr double longest_seconds = 1e12;

/// Takes an unsigned decimal number off the front of `text`.
std::optional<double> take_number(std::string_view& text) {
    double value = 0;
    const auto [rest, error] =
        std::from_chars(text.data(), text.data() + text.size(), value, std::chars_format::fixed);
    if (error != std::errc{} || !std::isfinite(value) || std::signbit(value)) return std::nullopt;
    text.remove_prefix(static_cast<std::size_t>(rest - text.data()));
    return value;
}

/// "SS", "MM:SS" or "HH:MM:SS".
std::optional<double> read_clock(std::string_view text) {
    double seconds = 0;
    for (int field = 0; field < 3; ++field) {
        const auto value = take_number(text);
        if (!value || (field > 0 && *value >= 60)) return std::nullopt;
        seconds = (seconds * 60) + *value;
        if (text.empty()) return seconds;
        if (text.front() != ':' || *value != std::floor(*value)) return std::nullopt;
        text.remove_prefix(1);
    }
    return std::nullopt;
}

/// Numbers with the units h, m and s, in that order.
std::optional<double> read_units(std::string_view text) {
    constexpr std::string_view units = "hms";
    double seconds = 0;
    std::size_t next_unit = 0;
    do {
        const auto value = take_number(text);
        if (!value || text.empty()) return std::nullopt;
        const auto letter = std::tolower(static_cast<unsigned char>(text.front()));
        const auto unit = units.find(static_cast<char>(letter), next_unit);
        if (unit == std::string_view::npos) return std::nullopt;
        seconds += *value * std::pow(60.0, 2 - static_cast<int>(unit));
        next_unit = unit + 1;
        text.remove_prefix(1);
    } while (!text.empty());
    return seconds;
}

}  // namespace

Time Time::from_seconds(double seconds) {
    if (std::isnan(seconds) || std::abs(seconds) > longest_seconds) {
        throw OptionError(fmt::format("{} seconds is not a possible time", seconds));
    }
    return {.ticks = std::llround(seconds * microseconds), .base = {}};
}

double Time::seconds() const { return static_cast<double>(ticks) * base.num / base.den; }

Time Time::floor_to(TimeBase other) const {
    const Wide numerator = Wide{ticks} * base.num * other.den;
    const Wide denominator = Wide{base.den} * other.num;
    const Wide quotient = (numerator / denominator) - (numerator % denominator < 0 ? 1 : 0);
    return {.ticks = static_cast<std::int64_t>(quotient), .base = other};
}

std::strong_ordering operator<=>(Time a, Time b) {
    return Wide{a.ticks} * a.base.num * b.base.den <=> Wide{b.ticks} * b.base.num * a.base.den;
}

Time parse_time(std::string_view text) {
    auto seconds = read_clock(text);
    if (!seconds) seconds = read_units(text);
    if (!seconds) {
        throw OptionError(
            fmt::format("'{}' is not a time; write it like 90, 90.5s, 1:30 or 1:02:03", text));
    }
    return Time::from_seconds(*seconds);
}

std::string format_time(Time time, int decimals) {
    const std::int64_t total = std::max<std::int64_t>(time.floor_to({}).ticks, 0);
    const std::int64_t seconds = total / microseconds;
    std::string text = seconds >= 3600 ? fmt::format("{}:{:02}:{:02}", seconds / 3600,
                                                     seconds / 60 % 60, seconds % 60)
                                       : fmt::format("{}:{:02}", seconds / 60, seconds % 60);
    if (decimals > 0) text += fmt::format(".{:06}", total % microseconds).substr(0, 1 + decimals);
    return text;
}

}  // namespace keyreel
