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

using Side = FadeFinder::Side;

constexpr float brightest_black = 36;
constexpr float darkest_white = 210;
constexpr float flat_contrast = 1.5F;
constexpr float shallowest_fade = 8;  // Levels of mean brightness.

constexpr double longest_ramp = 3;      // Seconds from the picture to the blank, or back.
constexpr double longest_pause = 0.13;  // Seconds for which repeated frames may halt a ramp.
constexpr double longest_blank = 2;     // Seconds. A longer one is a shot of its own.
constexpr double longest_glare = 0.6;   // Seconds for a flash that whites out to die away.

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
    if (tone.brightness > brightest_black && tone.brightness < darkest_white) {
        return false;
    }
    return tone.contrast <= flat_contrast ||
           std::ranges::any_of(troughs, [&](const Trough& trough) {
               const auto rises = [&](int direction) {
                   return tone.contrast <=
                          trough.share * highest_contrast(window, at, direction, trough.seconds);
               };
               return tone.contrast <= trough.contrast && rises(-1) && rises(1);
           });
}

/// Walks away from a blank frame for as long as the picture grows at a third of its mean rate.
Side side_of(const FrameWindow& window, Position blank, int direction) {
    const auto strength = [&](Position at) {
        return std::abs(window[at].brightness - window[blank].brightness);
    };
    Position clear = blank + direction;
    int rises = 0;
    for (Position at = clear + direction; window.has(at); at += direction) {
        const bool paused =
            at != clear + direction && window.seconds_between(clear, at) > longest_pause;
        if (paused || window.seconds_between(blank, at) > longest_ramp ||
            is_cut(window, direction > 0 ? at : at + 1)) {
            break;
        }
        const float rate = strength(clear) / std::abs(clear - blank);
        if (strength(at) - strength(clear) > rate / 3 * std::abs(at - clear)) {
            clear = at;
            ++rises;
        }
    }
    const bool gradual = rises > 0 && strength(clear) >= shallowest_fade;
    return {window[blank], window[gradual ? clear : blank + direction], gradual};
}

Finding fade_between(const Sample& a, const Sample& b) {
    return transition_between(Transition::fade, a.frame, b.frame);
}

Finding fade_of(const Side& side) {
    return side.clear.frame < side.blank.frame ? fade_between(side.clear, side.blank)
                                               : fade_between(side.blank, side.clear);
}

Finding without_boundary(Finding finding) {
    finding.begins_shot = false;
    return finding;
}

/// Whether the blank only interrupts one shot for a moment: a flash, or a dropout.
bool interrupts(const Side& out, const Side& in) {
    const double seconds = in.clear.seconds - out.clear.seconds;
    const bool glare =
        !out.gradual && out.blank.tone.brightness >= darkest_white && seconds <= longest_glare;
    return (glare || brief_as_flash(in.clear.frame - out.clear.frame - 1, seconds)) &&
           pattern_mismatch(out.clear.picture, in.clear.picture) < different_scenes;
}

/// What a short run of blank frames amounts to. With hard edges it is left to the cut finder.
std::optional<Finding> passage(const Side& out, const Side& in) {
    const Finding fade = fade_between(out.clear, in.clear);
    if (interrupts(out, in)) {
        return without_boundary(fade);
    }
    if (out.gradual || in.gradual) {
        return fade;
    }
    if (out.blank.tone.contrast <= flat_contrast &&
        brief_as_flash(in.clear.frame - out.blank.frame, in.clear.seconds - out.clear.seconds)) {
        return fade;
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
        way_out_ = side_of(window, at, -1);
        return;
    }
    const Side in = side_of(window, at - 1, 1);
    if (!way_out_) {
        if (in.gradual) {
            findings.push_back(without_boundary(fade_of(in)));
        }
    } else if (in.blank.seconds - way_out_->blank.seconds > longest_blank) {
        for (const Side& side : {*way_out_, in}) {
            if (side.gradual) {
                findings.push_back(fade_of(side));
            }
        }
    } else if (const std::optional<Finding> finding = passage(*way_out_, in)) {
        findings.push_back(*finding);
    }
}

void FadeFinder::finish(std::vector<Finding>& findings) const {
    if (in_blank_ && way_out_ && way_out_->gradual) {
        findings.push_back(without_boundary(fade_of(*way_out_)));
    }
}

}  // namespace keyreel::segment
