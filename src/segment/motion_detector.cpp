#include "segment/motion_detector.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/median.hpp"
#include "segment/motion.hpp"
#include "segment/motion_kernels.hpp"

namespace keyreel::segment {
namespace {

/// Levels of 255 by which a cell of a lit scene must differ, however clean the picture.
constexpr float least_contrast = 10;

/// In the dark, objects differ by less, and so does stray light.
float least_contrast_at(float brightness) {
    return std::clamp(4 + (brightness / 10), least_contrast / 2, least_contrast);
}

/// The standard deviation of the noise in the difference of two pictures, from its steps between
/// neighbours. Light and objects hardly add to those.
float grain_between(const MotionPicture::Plane& a, const MotionPicture::Plane& b) {
    constexpr float median_in_deviations = 0.954F;
    std::vector<int> steps;
    for (int at = 1; at < MotionPicture::cells; at += 7) {
        steps.push_back(std::abs(a[at] - b[at] - a[at - 1] + b[at - 1]));
    }
    return static_cast<float>(median_of(steps)) / median_in_deviations;
}

/// The marked cells with no marked cell beside, above or below them.
int count_specks(const MotionPicture::Plane& mask) {
    constexpr int row = MotionPicture::width;
    int specks = 0;
    for (int at = row; at < MotionPicture::cells - row; ++at) {
        specks += 1 & mask[at] & ~(mask[at - 1] | mask[at + 1] | mask[at - row] | mask[at + row]);
    }
    return specks;
}

int most_stirred_at_rest(int cells) { return std::max(std::min(cells / 4, 4), cells / 25); }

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
    before_ = std::exchange(now_, seconds);
    if (before_ == never) {
        start_from(picture);
        return {};
    }
    relight(picture);
    if (!is_explained(picture)) return start_anew(picture);

    mark_cells();
    Motion motion;
    const Plane covered_before = std::exchange(covered_, {});
    for_each_blob(foreground_, [&](Blob blob) { follow(blob, picture, motion); });
    note_departures(covered_before, motion);

    last_luma_ = picture.colours[0];
    last_relit_ = relit_;
    // Far from the light in which it was seen, the background is a poor guide.
    if (light_shift_ > 2 * least_contrast && std::ranges::count(covered_, 255) == 0) {
        start_from(picture);
    } else {
        background_.learn(relit_, unsettled(), std::max(now_ - before_, 0.0));
    }
    return motion;
}

/// Whether the background, in some light, is most of the picture but for noise.
bool MotionDetector::is_explained(const MotionPicture& picture) const {
    constexpr float usual_noise = 14;
    const float noise = light_[0].noise();
    return gain_is_within(light_[0], 3) &&
           (noise <= usual_noise ||
            noise <=
                std::min(2 * usual_noise, 1.2F * grain_between(picture.colours[0], last_luma_)));
}

/// The cells not to learn from. What has only just appeared may be an object that starts slowly.
MotionDetector::Plane MotionDetector::unsettled() const {
    Plane cells = covered_;
    for (int at = 0; at < MotionPicture::cells; ++at) {
        if (foreground_[at] != 0 && now_ - appeared_at_[at] < 3) cells[at] = 255;
    }
    return cells;
}

void MotionDetector::start_from(const MotionPicture& picture) {
    background_.reset(picture.colours);
    light_ = {};
    last_relit_ = picture.colours;
    last_luma_ = picture.colours[0];
    covered_.fill(0);
    foreground_at_.fill(never);
    stirred_at_.fill(never);
    moved_at_.fill(never);
}

/// For a picture that the background doesn't explain: the light is quite another, or the view is.
Motion MotionDetector::start_anew(const MotionPicture& picture) {
    const Plane& luma = picture.colours[0];
    int changed = 0;
    for (int at = 0; at < MotionPicture::cells; ++at) {
        if (zone_[at] != 0 && std::abs(luma[at] - last_luma_[at]) > 4 * least_contrast) ++changed;
    }
    const bool moves = changed >= 2 * least_in_zone_ && gain_is_within(light_[0], 2) &&
                       !share_their_edges(luma, last_luma_);
    start_from(picture);
    return {.moves = moves, .share = static_cast<double>(changed) / MotionPicture::cells};
}

void MotionDetector::relight(const MotionPicture& picture) {
    float change = 0;
    light_shift_ = 0;
    for (std::size_t plane = 0; plane < light_.size(); ++plane) {
        const Plane& known = background_.mean()[plane];
        const ToneCurve curve =
            ToneCurve::fit(picture.colours[plane], known, covered_, light_[plane]);
        curve.apply(picture.colours[plane], known, relit_[plane]);
        change += curve.distance_from(light_[plane]);
        light_shift_ += curve.distance_from({});
        light_[plane] = curve;
    }
    light_is_steady_ = change < 4 + light_[0].noise();
}

void MotionDetector::mark_cells() {
    const float contrast = least_contrast_at(light_[0].usual());
    float caution = 1;
    // The further the curves must take a picture, the more they err.
    const auto radius = [&](float noise) {
        return static_cast<int>(
            std::min((caution * std::max(noise, contrast)) + (0.3F * light_shift_), 80.0F));
    };
    const float luma_noise = light_[0].noise();
    const float chroma_noise = 0.75F * (light_[1].noise() + light_[2].noise());
    // A codec freezes the noise in most blocks, so the rest may hold more than was measured.
    constexpr int most_specks = MotionPicture::cells / 250;
    for (const float tried : {1.0F, 1.4F, 2.0F, 2.8F}) {
        caution = tried;
        background_.mark_foreground(relit_, radius(3 * luma_noise), radius(3 * chroma_noise),
                                    foreground_);
        if (count_specks(foreground_) <= most_specks) break;
    }
    least_step_ = radius(4 * luma_noise);

    // A difference of two pictures holds the noise of both.
    Plane luma_radius;
    luma_radius.fill(radius(5 * luma_noise));
    mark_unmatched(relit_, {&last_relit_, 1},
                   {luma_radius, static_cast<std::uint8_t>(radius(5 * chroma_noise))}, 1, changed_);
}

/// A cell stirs if it differs from the picture before, or is new ground for something that creeps.
/// Returns whether any does.
bool MotionDetector::note_stirring(Blob blob) {
    const double new_before = std::min(before_, now_ - 8);
    bool any = false;
    for (const int at : blob) {
        const double last = std::exchange(foreground_at_[at], now_);
        // The curves are the background's, and may not fit an object that stands in changing light.
        const bool differs = changed_[at] != 0 && (light_is_steady_ || last < before_);
        if (last < new_before) appeared_at_[at] = now_;
        if (!differs && last >= new_before) continue;
        stirred_at_[at] = now_;
        any = true;
    }
    return any;
}

MotionDetector::BlobPast MotionDetector::past_of(Blob blob) const {
    BlobPast past;
    for (const int at : blob) past.last_moved = std::max(past.last_moved, moved_at_[at]);
    // Stirring adds up over a few seconds, so that what creeps is found and noise is not.
    const double since = std::max(past.last_moved, now_ - 4);
    for (const int at : blob) {
        const int is_stirred = stirred_at_[at] > since ? 1 : 0;
        past.stirred += is_stirred;
        past.stirred_in_zone += is_stirred & zone_[at];
        past.in_zone += 1 & zone_[at];
        past.known += moved_at_[at] != never ? 1 : 0;
    }
    return past;
}

void MotionDetector::follow(Blob blob, const MotionPicture& picture, Motion& motion) {
    const int area = static_cast<int>(blob.size());
    const bool stirs = note_stirring(blob);
    if (area < least_cells_) return;
    const BlobPast past = past_of(blob);
    const bool moves = stirs && past.stirred > most_stirred_at_rest(area);

    // An object that stands quite still stays one, whatever the light does to it.
    const bool stands = !stirs && past.known > 0 && past.last_moved < before_;
    const BlobScene scene{relit_, background_.mean(), foreground_, least_step_, light_is_steady_};
    const BlobKind kind = stands ? BlobKind::object : kind_of(blob, scene);
    if (kind == BlobKind::sway || (kind == BlobKind::light && light_is_steady_)) return;
    const bool rests = kind == BlobKind::object && now_ - past.last_moved <= longest_rest;
    if (kind == BlobKind::light || (!moves && !rests)) {
        background_.absorb(relit_, blob);
        return;
    }
    const double moved_at = moves ? now_ : past.last_moved;
    for (const int at : blob) {
        covered_[at] = 255;
        moved_at_[at] = moved_at;
    }

    if (past.in_zone < least_in_zone_) return;
    if (!moves || past.stirred_in_zone <= most_stirred_at_rest(past.in_zone)) {
        motion.resting_since = std::min(motion.resting_since, moved_at);
        return;
    }
    constexpr int cells_beyond_doubt = MotionPicture::cells / 100;
    motion.moves = true;
    motion.beyond_doubt |= light_is_steady_ && past.in_zone >= cells_beyond_doubt;
    // Something large that runs into something small is not that moving on.
    if (4 * past.known >= area) motion.last_moved = std::min(motion.last_moved, past.last_moved);
    if (kind == BlobKind::ghost) return;
    motion.share += static_cast<double>(past.in_zone) / MotionPicture::cells;
    motion.merit += merit_of(blob, picture.detail) * past.in_zone / area;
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
