#include "core/frame_rate.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

namespace keyreel {
namespace {

double rate_of(TimeBase frame_length) {
    return static_cast<double>(frame_length.den) / frame_length.num;
}

/// The nearest whole or NTSC rate, then `rate` to a thousandth.
std::array<TimeBase, 2> names_for(double rate) {
    rate = std::clamp(rate, 0.001, 1e6);
    const auto whole = static_cast<std::int32_t>(std::max(std::round(rate * 1.0005), 1.0));
    const TimeBase ntsc{1001, whole * 1000};
    const bool is_ntsc = (whole % 6 == 0 || whole == 15) && rate < (whole + rate_of(ntsc)) / 2;
    const auto thousandths = static_cast<std::int32_t>(std::round(rate * 1000));
    const std::int32_t common = std::gcd(thousandths, 1000);
    return {is_ntsc ? ntsc : TimeBase{1, whole}, TimeBase{1000 / common, thousandths / common}};
}

/// Whether every frame starts less than half a frame from its place at that rate.
bool fits(const VideoIndex& index, TimeBase frame_length) {
    const double rate = rate_of(frame_length);
    for (std::int64_t frame = 0; frame < index.frame_count(); ++frame) {
        if (std::abs((index.seconds(frame) * rate) - static_cast<double>(frame)) >= 0.5)
            return false;
    }
    return true;
}

}  // namespace

FrameRate measure_rate(const VideoIndex& index, double stated) {
    const std::int64_t steps = std::max<std::int64_t>(index.frame_count() - 1, 1);
    const double mean = static_cast<double>(steps) / index.seconds(steps);
    const auto named = names_for(mean);
    const bool header_agrees = std::abs(stated - mean) < 0.002 * mean;
    for (const TimeBase length :
         {names_for(header_agrees ? stated : mean)[0], named[0], named[1]}) {
        if (std::abs(rate_of(length) - mean) < 0.01 * mean && fits(index, length))
            return {length, false};
    }

    std::vector<std::int64_t> lengths(index.frame_ticks.size());
    std::adjacent_difference(index.frame_ticks.begin(), index.frame_ticks.end(), lengths.begin());
    const auto middle = lengths.begin() + ((std::ssize(lengths) + 1) / 2);
    std::ranges::nth_element(lengths.begin() + 1, middle, lengths.end());
    return {names_for(1 / Time{*middle, index.base}.seconds())[0], true};
}

}  // namespace keyreel
