#include "media/live_clock.hpp"

#include <algorithm>
#include <cmath>

namespace keyreel::media {
namespace {

/// Shorter steps between pictures are never a hole or a jump.
constexpr double least_hole = 2;

}  // namespace

WallTime wall_time(WallTime origin, double seconds) {
    return origin + std::chrono::round<WallTime::duration>(std::chrono::duration<double>(seconds));
}

WallTime wall_time_now() {
    return std::chrono::floor<WallTime::duration>(std::chrono::system_clock::now());
}

LiveClock::Place LiveClock::place(const Picture& picture) {
    Place place;
    if (latest_) {
        place.seconds = time_of(picture, *latest_);
    } else if (picture.stamp) {
        shift_ = -*picture.stamp;
    }
    const double advance = place.seconds - latest_.value_or(0);
    if (advance > std::max({least_hole, 4 * picture.duration, 4 * last_advance_})) {
        place.hole = advance;
    }
    if (advance > 0) last_advance_ = advance;
    const double latest = std::max(place.seconds, latest_.value_or(0));
    latest_ = latest;
    listened_ = picture.listened;
    follow_wall_clock(picture, latest);
    return place;
}

double LiveClock::time_of(const Picture& picture, double latest) {
    constexpr double shortest_frame = 1.0 / 60;
    constexpr double hiccup = 1;
    // A recorder resumes with a key frame. A long leap at another is a damaged stamp.
    const double longest_hole = picture.key ? 30 * 24 * 3600 : 120;
    const double next = latest + picture.duration;
    if (timing_ == Timing::arrival) return std::max(latest + shortest_frame, picture.listened);
    if (timing_ == Timing::rate) return std::max(next, picture.listened - hiccup);
    if (!picture.stamp) return next;

    const double waited = picture.listened - listened_;
    if (shift_) {
        const double step = *picture.stamp + *shift_ - latest;
        const double reorder_reach_seconds = std::max(1.0, 16 * picture.duration);
        const bool jumps_back = picture.shows_last ? step <= 0 : step < -reorder_reach_seconds;
        // A recording may have a hole. A live source has one only if it was silent for as long.
        const double most_ahead = seems_live(latest)
                                      ? waited + std::max(least_hole, 16 * picture.duration)
                                      : longest_hole;
        if (!jumps_back && step <= most_ahead) return latest + step;
    }
    const double resumed = seems_live(latest) ? std::max(next, latest + waited) : next;
    shift_ = resumed - *picture.stamp;
    return resumed;
}

std::optional<double> LiveClock::place_sound(double stamp) const {
    constexpr double furthest = 5;
    if (!latest_ || (timing_ == Timing::stamps && !shift_)) return std::nullopt;
    const double seconds = stamp + shift_.value_or(0);
    return std::abs(seconds - *latest_) < furthest ? std::optional(seconds) : std::nullopt;
}

bool LiveClock::seems_live(double latest) const {
    const double length = latest - stretch_.first;
    return surely_live_ || last_stretch_was_live_ ||
           (length > 0.5 && listened_ - stretch_.listened > length / 2);
}

void LiveClock::follow_wall_clock(const Picture& picture, double latest) {
    constexpr double stretch_length = 5;
    constexpr std::chrono::milliseconds jitter(100);
    stretch_.origin = std::min(stretch_.origin, wall_time(picture.arrived, -latest));
    const double length = latest - stretch_.first;
    if (length < stretch_length) return;
    const bool is_live = listened_ - stretch_.listened > 0.9 * length;
    // One such stretch may be a recording whose pipe paused.
    if (is_live && (surely_live_ || last_stretch_was_live_) &&
        std::chrono::abs(stretch_.origin - origin_) > jitter) {
        origin_ = stretch_.origin;
    }
    last_stretch_was_live_ = is_live;
    stretch_ = {.first = latest, .listened = listened_};
}

}  // namespace keyreel::media
