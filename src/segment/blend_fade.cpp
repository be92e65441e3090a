#include "segment/blend_fade.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "segment/cut_finder.hpp"
#include "segment/cut_flash.hpp"
#include "segment/shot_measures.hpp"
#include "segment/shot_pattern.hpp"

namespace keyreel::segment {
namespace {

using Ramp = FadeFinder::Ramp;

constexpr float brightest_black = 36;
constexpr float darkest_white = 210;
constexpr float strongest_tint = 16;
constexpr float flat_contrast = 1.5F;
constexpr float shallowest_fade = 8;  // As a `difference` from the blank.

constexpr double longest_ramp = 3;     // Seconds from the picture to the blank, or back.
constexpr double longest_halt = 0.13;  // Seconds for which repeated frames may halt a ramp.
constexpr double longest_blank = 2;    // Seconds. A longer one is a shot of its own.
constexpr double longest_glare = 0.6;  // Seconds for a flash that whites out to die away.

/// A frame that is not flat still counts as blank when it shows far less than both sides do.
struct Trough {
    float contrast;  ///< At most.
    float share;     ///< At most, of the highest contrast within `seconds` on each side.
    double seconds;
};

constexpr std::array troughs{
    Trough{16, 0.45F, 0.1},  // A quick fade, whose blank falls between two frames.
    Trough{5, 0.2F, 2},      // A logo that stays on.
};

float highest_contrast(const FrameWindow& window, Position from, int direction, double seconds) {
    float highest = 0;
    for (Position at = from + direction; window.has(at); at += direction) {
        highest = std::max(highest, window[at].tone.contrast);
        if (window.seconds_between(from, at) >= seconds) {
            break;
        }
    }
    return highest;
}

bool is_blank(const FrameWindow& window, Position at) {
    const Tone tone = window[at].tone;
    if ((tone.brightness > brightest_black && tone.brightness < darkest_white) ||
        saturation(window[at].picture) > strongest_tint) {
        return false;
    }
    return tone.contrast <= flat_contrast ||
           std::ranges::any_of(troughs, [&](const Trough& trough) {
               const auto rises = [&](int direction) {
                   // A video may end before its fade does.
                   return !window.has(at + direction) ||
                          tone.contrast <= trough.share * highest_contrast(window, at, direction,
                                                                           trough.seconds);
               };
               return tone.contrast <= trough.contrast && rises(-1) && rises(1);
           });
}

/// Whether a cut to another scene parts two neighbouring frames. A steep fade can pass for a cut.
bool parted(const FrameWindow& window, Position a, Position b) {
    const Position step = std::max(a, b);
    const Thumbnail& before = window[step - 1].picture;
    const Thumbnail& after = window[step].picture;
    return std::min(window[a].tone.contrast, window[b].tone.contrast) > flat_contrast &&
           is_cut(window, step) && layout_likeness(before, after) < 0.5F;
}

/// Walks away from a blank frame for as long as the picture grows at a third of its mean rate.
Position full_strength(const FrameWindow& window, Position blank, int direction) {
    const auto strength = [&](Position at) {
        return difference(window[at].picture, window[blank].picture);
    };
    const Position nearest = blank + direction;
    Position clear = nearest;
    for (Position at = clear + direction; window.has(at); at += direction) {
        const bool paused =
            at != clear + direction && window.seconds_between(clear, at) > longest_halt;
        if (paused || window.seconds_between(nearest, at) > longest_ramp ||
            parted(window, at - direction, at)) {
            break;
        }
        const float rate = strength(clear) / std::abs(clear - blank);
        if (strength(at) - strength(clear) > rate / 3 * std::abs(at - clear)) {
            clear = at;
        }
    }
    return strength(clear) >= shallowest_fade ? clear : nearest;
}

Ramp ramp_from(const FrameWindow& window, Position blank, int direction) {
    const Position clear = full_strength(window, blank, direction);
    const Sample& first = window[std::min(blank, clear) + 1];
    const Sample& after = window[std::max(blank, clear)];
    return {{first.frame, after.frame},
            first.seconds,
            after.seconds,
            window[clear].picture,
            window[blank].tone};
}

/// Where frames are only just blank, one fade is seen in pieces as well as whole. The whole wins.
Finding fade_over(FrameRange frames) {
    Finding finding = transition_over(Transition::fade, frames);
    finding.strength = static_cast<float>(frames.size());
    return finding;
}

Finding without_boundary(Finding finding) {
    finding.begins_shot = false;
    return finding;
}

/// What a short run of blank frames amounts to. If nothing, its edges are left to the cut finder.
std::optional<Finding> passage(const Ramp& out, const Ramp& in) {
    const FrameRange frames{out.frames.first, in.frames.end};
    const double seconds = in.end - out.start;
    const bool brief = brief_as_flash(frames.size(), seconds);
    const bool glare =
        !out.gradual() && out.blank.brightness >= darkest_white && seconds <= longest_glare;
    if ((brief || glare) &&
        scene_is_back(out.picture, in.picture, pattern_mismatch(out.picture, in.picture))) {
        return without_boundary(fade_over(frames));  // A flash or a dropout within one shot.
    }
    if (out.gradual() || in.gradual() || (brief && out.blank.contrast <= flat_contrast)) {
        return fade_over(frames);
    }
    return std::nullopt;
}

}  // namespace

void FadeFinder::examine(const FrameWindow& window, Position at, std::vector<Finding>& findings) {
    const bool was_blank = std::exchange(in_blank_, is_blank(window, at));
    if (in_blank_ == was_blank || at == 0) {
        return;
    }
    if (in_blank_) {
        way_out_ = ramp_from(window, at, -1);
        return;
    }
    const Ramp way_in = ramp_from(window, at - 1, 1);
    if (!way_out_) {
        if (way_in.gradual()) {
            findings.push_back(without_boundary(fade_over(way_in.frames)));
        }
    } else if (way_in.start - way_out_->end > longest_blank) {
        for (const FrameRange frames : {way_out_->frames, way_in.frames}) {
            if (!frames.empty()) {
                findings.push_back(fade_over(frames));
            }
        }
    } else if (const std::optional<Finding> finding = passage(*way_out_, way_in)) {
        findings.push_back(*finding);
    }
}

void FadeFinder::finish(std::vector<Finding>& findings) const {
    if (in_blank_ && way_out_ && way_out_->gradual()) {
        findings.push_back(without_boundary(fade_over(way_out_->frames)));
    }
}

}  // namespace keyreel::segment
