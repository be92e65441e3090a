#include "features/cues.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "features/statistics.hpp"

namespace keyreel::features {
namespace {

/// Pictures closer in time than this add nothing, and would hide slow motion.
constexpr double least_sample_gap = 0.3;

/// Of the luma, in bits.
float entropy_of(const Thumbnail& picture) {
    constexpr int levels_per_bin = 8;
    std::array<int, 256 / levels_per_bin> bins{};
    for (const std::uint8_t level : picture.luma) ++bins[level / levels_per_bin];
    float entropy = 0;
    for (const int count : bins) {
        const float share = static_cast<float>(count) / Thumbnail::luma_cells;
        if (count > 0) entropy -= share * std::log2(share);
    }
    return entropy;
}

/// The share of the video that looks like this, judged by a few hundred seconds from all over it.
float recurrence_of(const Appearance& look, std::span<const Appearance> looks) {
    constexpr std::size_t most_compared = 256;
    constexpr float alike_within = 0.5F;
    const std::size_t count = std::min(looks.size(), most_compared);
    float sum = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const float distance = look.distance(looks[i * looks.size() / count]) / alike_within;
        sum += std::exp(-distance * distance);
    }
    return sum / static_cast<float>(count);
}

/// How far a second is from the likest of those shortly before it. The last few are left out, so
/// that something new stays so for a moment.
float novelty_of(std::span<const Appearance> looks, std::size_t row) {
    constexpr std::size_t latest = 4;
    constexpr std::size_t earliest = 60;
    float nearest = looks[row].distance(looks[row - std::min(row, latest)]);
    for (std::size_t back = latest; back <= std::min(row, earliest); ++back) {
        nearest = std::min(nearest, looks[row].distance(looks[row - back]));
    }
    return nearest;
}

}  // namespace

void CueMeter::Mean::add(float value) {
    sum += value;
    ++count;
}

float CueMeter::Mean::value() const { return sum / static_cast<float>(std::max(count, 1)); }

CueMeter::CueMeter(const VideoIndex& index, FrameRange range)
    : index_(index),
      range_(range),
      first_second_(std::floor(index.seconds(range.first))),
      seconds_(static_cast<std::size_t>(std::ceil(index.seconds(range.end)) - first_second_)),
      looks_(seconds_.size()),
      bytes_(coded_bytes()) {}

std::size_t CueMeter::row_of(std::int64_t frame) const {
    return static_cast<std::size_t>(index_.seconds(frame) - first_second_);
}

void CueMeter::see(std::int64_t frame, const Thumbnail& picture, float sharpness) {
    if (last_ && index_.time({last_->frame, frame}).seconds() < least_sample_gap) return;
    const float change = last_ ? changed_share(last_->picture, picture) : 0;
    spread_change(frame, change);
    last_ = Sample{frame, picture, change};

    const Appearance look(picture);
    const std::size_t row = row_of(frame);
    Second& second = seconds_[row];
    second.sharpness.add(sharpness);
    second.entropy.add(entropy_of(picture));
    second.blank.add(look.is_blank() ? 1 : 0);
    if (second.blank.count <= 2) looks_[row] = look;  // The second one lies near the middle.
}

void CueMeter::spread_change(std::int64_t frame, float change) {
    if (!last_ || frame == last_->frame) return;
    const std::size_t first = row_of(last_->frame + 1);
    const auto bytes = std::span(bytes_).first(row_of(frame) + 1).subspan(first);
    // Over a longer time, the packets' sizes tell when.
    const bool is_long = bytes.size() > 2;
    const float usual_bytes = moments_of(bytes).mean;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        seconds_[first + i].change.add(is_long ? std::min(change * bytes[i] / usual_bytes, 1.0F)
                                               : change);
    }
}

void CueMeter::fill_unseen_seconds() {
    const auto is_seen = [](const Second& second) { return second.blank.count > 0; };
    const auto first_seen = std::ranges::find_if(seconds_, is_seen);
    if (!last_) return;
    spread_change(range_.end - 1, last_->change);
    std::size_t latest = first_seen - seconds_.begin();
    for (std::size_t row = 0; row < seconds_.size(); ++row) {
        if (is_seen(seconds_[row])) latest = row;
        Second filled = seconds_[latest];
        filled.change = seconds_[row].change;
        seconds_[row] = filled;
        looks_[row] = looks_[latest];
    }
}

/// Bytes of predicted pictures in each second. An intra picture counts as the one before it, and
/// a second that the range cuts short is made up to a whole one.
std::vector<float> CueMeter::coded_bytes() const {
    constexpr float of_noise = 200;
    std::vector<float> bytes(seconds_.size(), of_noise);
    std::int32_t payload = 0;
    for (std::int64_t frame = range_.first; frame < range_.end; ++frame) {
        if (!index_.packet_of(frame).intra) payload = index_.packet_of(frame).payload;
        bytes[row_of(frame)] += static_cast<float>(payload);
    }
    constexpr double least_part = 0.25;
    const double end = first_second_ + static_cast<double>(seconds_.size());
    bytes.front() /= std::max(first_second_ + 1 - index_.seconds(range_.first), least_part);
    bytes.back() /= std::max(index_.seconds(range_.end) + 1 - end, least_part);
    return bytes;
}

Cues CueMeter::finish(const Sound& sound) && {
    fill_unseen_seconds();
    std::vector<double> times(seconds_.size());
    std::iota(times.begin(), times.end(), first_second_);
    FeatureTable table(times);
    const auto add = [&](const char* name, const auto& measure) {
        std::vector<float> values(table.rows());
        for (std::size_t row = 0; row < values.size(); ++row) values[row] = measure(row);
        table.add(name, std::move(values));
    };

    // Both kinds of motion span orders of magnitude.
    add("motion",
        [&](auto row) { return std::log(seconds_[row].change.value() + least_object_share); });
    add("coded_motion", [&](auto row) { return std::log(bytes_[row]); });
    add("novelty", [&](auto row) { return novelty_of(looks_, row); });
    add("recurrence", [&](auto row) { return recurrence_of(looks_[row], looks_); });
    add("sharpness", [&](auto row) { return seconds_[row].sharpness.value(); });
    add("entropy", [&](auto row) { return seconds_[row].entropy.value(); });
    add("blank", [&](auto row) { return seconds_[row].blank.value(); });

    // Titles, credits and fumbling with the camera are over within this time.
    const double duration = index_.duration().seconds();
    const double preamble = std::min(0.15 * duration, 45.0);
    add("from_ends", [&](auto row) {
        const double middle = times[row] + 0.5;
        return std::clamp(std::min(middle, duration - middle) / preamble, 0.0, 1.0);
    });
    add("loudness", [&](auto row) { return sound.loudness(times[row]); });
    add("onset", [&](auto row) { return sound.onset(times[row]); });
    return {std::move(table), std::move(looks_)};
}

}  // namespace keyreel::features
