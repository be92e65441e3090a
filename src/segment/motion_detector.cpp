#include "segment/motion_detector.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "segment/motion.hpp"
#include "segment/motion_kernels.hpp"

namespace keyreel::segment {
namespace {

/// Levels of 255 by which a cell must differ, however clean the picture. Codecs cause less.
constexpr float least_contrast = 10;

int radius_for(const ToneCurve& light, float deviations) {
    return static_cast<int>(std::clamp(deviations * light.noise(), least_contrast, 80.0F));
}

bool gain_is_within(const ToneCurve& light, float factor) {
    return light.gain() < factor && light.gain() * factor > 1;
}

}  // namespace

MotionDetector::MotionDetector(const MotionZone& zone, double least_size)
    : zone_(zone),
      least_cells_(std::max(1, static_cast<int>(std::lround(least_size * MotionPicture::cells)))),
      least_in_zone_(std::clamp(static_cast<int>(std::ranges::count(zone, 255)) / 4, 1,
                                std::max(least_cells_ / 2, 1))) {}

Motion MotionDetector::look(const MotionPicture& picture, double seconds) {
    now_ = seconds;
    const std::optional<double> before = std::exchange(last_seconds_, seconds);
    if (!before) {
        start_from(picture);
        return {};
    }

    const float gain_before = light_[0].gain();
    for (std::size_t plane = 0; plane < light_.size(); ++plane) {
        const Plane& known = background_.mean()[plane];
        light_[plane] = ToneCurve::fit(picture.colours[plane], known, covered_, light_[plane]);
        light_[plane].apply(picture.colours[plane], known, relit_[plane]);
    }
    constexpr float most_noise = 14;
    if (light_[0].noise() > most_noise || !gain_is_within(light_[0], 3)) return start_anew(picture);
    light_is_steady_ = std::abs(light_[0].gain() - gain_before) < 0.03F * gain_before;

    mark_cells();
    Motion motion;
    const Plane covered_before = std::exchange(covered_, {});
    for_each_blob(foreground_, [&](Blob blob) { follow(blob, picture, motion); });
    note_departures(covered_before, motion);

    last_luma_ = picture.colours[0];
    // Far from the light in which it was seen, the background is a poor guide.
    if (!gain_is_within(light_[0], 1.3F) && std::ranges::count(covered_, 255) == 0) {
        start_from(picture);
    } else {
        background_.learn(relit_, covered_, std::max(seconds - *before, 0.0));
    }
    return motion;
}

void MotionDetector::start_from(const MotionPicture& picture) {
    background_.reset(picture.colours);
    light_ = {};
    settled_ = picture.colours;
    last_luma_ = picture.colours[0];
    covered_.fill(0);
    changed_at_.fill(never);
    moved_at_.fill(never);
}

/// For a picture that the background doesn't explain: the light is quite another, or the view is.
Motion MotionDetector::start_anew(const MotionPicture& picture) {
    const Plane& luma = picture.colours[0];
    int changed = 0;
    for (int at = 0; at < MotionPicture::cells; ++at) {
        if (zone_[at] != 0 && std::abs(luma[at] - last_luma_[at]) > 4 * least_contrast) ++changed;
    }
    const bool moves = changed >= 2 * least_in_zone_ && !share_their_edges(luma, last_luma_);
    start_from(picture);
    return {.moves = moves, .share = static_cast<double>(changed) / MotionPicture::cells};
}

void MotionDetector::mark_cells() {
    const auto chroma_radius = [&](float deviations) {
        return (radius_for(light_[1], 1.5F * deviations) +
                radius_for(light_[2], 1.5F * deviations)) /
               2;
    };
    background_.mark_foreground(relit_, radius_for(light_[0], 3), chroma_radius(3), foreground_);
    least_step_ = radius_for(light_[0], 4);

    // A difference of two pictures holds the noise of both.
    Plane radius;
    radius.fill(radius_for(light_[0], 6));
    mark_unmatched(relit_, {&settled_, 1}, {radius, static_cast<std::uint8_t>(chroma_radius(6))}, 1,
                   changed_);
    copy_marked(relit_, changed_, settled_);
}

void MotionDetector::follow(Blob blob, const MotionPicture& picture, Motion& motion) {
    const int area = static_cast<int>(blob.size());
    double last_moved = never;
    double last_changed = never;
    for (const int at : blob) {
        if (changed_[at] != 0) changed_at_[at] = now_;
        last_moved = std::max(last_moved, moved_at_[at]);
        last_changed = std::max(last_changed, changed_at_[at]);
    }
    if (area < least_cells_) return;

    // Changes add up over a few seconds, so that what creeps is found and noise is not.
    const double since = std::max(last_moved, now_ - 4);
    int stirred = 0;
    int stirred_in_zone = 0;
    int in_zone = 0;
    for (const int at : blob) {
        const int is_stirred = changed_at_[at] > since ? 1 : 0;
        stirred += is_stirred;
        stirred_in_zone += is_stirred & zone_[at];
        in_zone += 1 & zone_[at];
    }
    const auto enough = [](int cells) { return std::max(std::min(cells / 4, 4), cells / 25); };
    const bool moves = last_changed == now_ && stirred > enough(area);

    const BlobKind kind = kind_of(blob, {relit_, background_.mean(), foreground_, least_step_});
    const bool rests = kind == BlobKind::object && now_ - last_moved <= longest_pause;
    if (moves ? kind == BlobKind::light : !rests) {
        if (!moves) background_.absorb(relit_, blob);
        return;
    }
    for (const int at : blob) {
        covered_[at] = 255;
        moved_at_[at] = moves ? now_ : last_moved;
    }

    if (in_zone < least_in_zone_) return;
    if (!moves || stirred_in_zone <= enough(in_zone)) {
        motion.resting_since = std::min(motion.resting_since, moves ? now_ : last_moved);
        return;
    }
    constexpr int cells_beyond_doubt = MotionPicture::cells / 100;
    motion.moves = true;
    motion.beyond_doubt |= light_is_steady_ && in_zone >= cells_beyond_doubt;
    if (last_moved != never) motion.last_moved = std::min(motion.last_moved, last_moved);
    if (kind == BlobKind::ghost) return;
    motion.share += static_cast<double>(in_zone) / MotionPicture::cells;
    motion.merit += merit_of(blob, picture.detail) * in_zone / area;
}

/// An object that is gone from one picture to the next has moved too.
void MotionDetector::note_departures(const Plane& covered_before, Motion& motion) {
    if (covered_before == covered_) return;
    int gone = 0;
    double last_moved = never;
    for (int at = 0; at < MotionPicture::cells; ++at) {
        if (covered_before[at] <= covered_[at]) continue;
        const double moved_at = std::exchange(moved_at_[at], never);
        if ((changed_[at] & zone_[at] & ~foreground_[at]) == 0) continue;
        ++gone;
        last_moved = std::max(last_moved, moved_at);
    }
    if (gone < 2 * least_in_zone_) return;
    motion.moves = true;
    motion.last_moved = std::min(motion.last_moved, last_moved);
}

}  // namespace keyreel::segment
