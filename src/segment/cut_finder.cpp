#include "segment/cut_finder.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>
#include <utility>

#include "segment/cut_flash.hpp"
#include "segment/shot_measures.hpp"
#include "segment/shot_pattern.hpp"

namespace keyreel::segment {
namespace {

constexpr float smallest_cut = 2.5F;       // As a `difference`. Coding noise stays below it.
constexpr double longest_repeat = 0.4;     // Seconds. A picture held longer has stopped moving.
constexpr double longest_pause = 0.13;     // Seconds that a half-way frame may be repeated for.
constexpr float unrelated_scenes = 0.42F;  // A mismatch that motion seldom causes.

/// A change that may be a cut: one step, or two with a half-way frame between them.
struct Jump {
    Position first;
    Position last;
};

float palette_step(const FrameWindow& window, Position at) {
    return palette_distance(window[at - 1].picture, window[at].picture);
}

/// The nearest step in `direction` that shows how the shot there moves. Repeated frames and
/// flashes do not. There is none where the picture stands still.
std::optional<Position> next_move(const FrameWindow& window, Position from, int direction) {
    const float largest_repeat = std::min(window[from].step / 16, 1.5F);
    for (Position at = from + direction; window.has_step(at); at += direction) {
        if (window.seconds_between(from, at) > longest_repeat) {
            break;
        }
        if (window[at].step > largest_repeat && !in_flash(window, at)) {
            return at;
        }
    }
    return std::nullopt;
}

/// The moves on the two sides of a jump. Each measure is that of the move that has more of it.
class Surroundings {
public:
    Surroundings(const FrameWindow& window, Jump jump)
        : window_(window),
          moves_{next_move(window, jump.first, -1), next_move(window, jump.last, 1)} {}

    [[nodiscard]] const auto& moves() const { return moves_; }

    [[nodiscard]] float step() const {
        return most([&](Position at) { return window_[at].step; });
    }

    [[nodiscard]] float mismatch() const {
        return most([&](Position at) { return window_.mismatch(at); });
    }

    [[nodiscard]] float palette() const {
        return most([&](Position at) { return palette_step(window_, at); });
    }

private:
    [[nodiscard]] float most(const auto& measure) const {
        float largest = 0;
        for (const std::optional<Position>& move : moves_) {
            largest = std::max(largest, move ? measure(*move) : 0);
        }
        return largest;
    }

    const FrameWindow& window_;
    std::array<std::optional<Position>, 2> moves_;
};

/// The smaller and the larger of the steps just before and after a step.
std::pair<float, float> adjacent_steps(const FrameWindow& window, Position at) {
    return std::minmax({window[at - 1].step, window.has(at + 1) ? window[at + 1].step : 0});
}

/// Another scene appears, in a way that the motion on either side does not account for.
bool replaces_scene(const FrameWindow& window, Position at, const Surroundings& around) {
    const float mismatch = window.mismatch(at);
    if (mismatch < different_scenes) {
        return false;
    }
    return window[at].step >= 1.6F * around.step() || mismatch >= around.mismatch() + 0.14F ||
           (mismatch >= unrelated_scenes &&
            palette_step(window, at) >= 10 + (3 * around.palette()));
}

/// A cut beside a very short, still shot. The nearest move is then another cut, and nothing stands
/// out against it. Fast motion with repeated frames looks alike, but it has no calm side and keeps
/// most of its colours.
bool borders_brief_still(const FrameWindow& window, Position at, const Surroundings& around) {
    const float step = window[at].step;
    if (step < 3 * adjacent_steps(window, at).second) {
        return false;
    }
    const auto calm = [&](std::optional<Position> move) {
        return !move || window[*move].step < step / 4;
    };
    if (std::ranges::any_of(around.moves(), calm)) {
        return window.mismatch(at) >= different_scenes;
    }
    // Dark pictures, and narrow ones between bars, differ by less.
    const float light = std::max(window[at - 1].brightness, window[at].brightness);
    return palette_step(window, at) >= std::min(light / 10, 12.0F) &&
           window.mismatch(at) >= unrelated_scenes && around.mismatch() >= unrelated_scenes;
}

/// Much of the scene stays, but the rest leaps: a jump cut, or a cut inside a fixed surround.
bool leaps_within_scene(const FrameWindow& window, Position at, const Surroundings& around) {
    const Sample& before = window[at - 1];
    const Sample& after = window[at];
    if (after.step < 3 * around.step() || relit(before.picture, after.picture, 0.7F)) {
        return false;
    }
    const float mismatch = window.mismatch(at);
    const float new_colour = palette_step(window, at) / after.step;
    // Where things only change places, a caption has not appeared. If they were in motion, and no
    // frames are missing, neither has a page scrolled.
    const bool in_motion =
        adjacent_steps(window, at).first >= 0.25F && after.frame == before.frame + 1;
    if (in_motion && new_colour <= 0.4F && after.step >= 6 &&
        mismatch >= std::max(0.13F, 5 * around.mismatch())) {
        return true;
    }
    return chroma_difference(before.picture, after.picture) >= 20 ||
           (after.step >= 15 && new_colour >= 0.2F &&
            mismatch >= std::max(0.17F, 2.5F * around.mismatch()));
}

/// The cut is spread over this step and a smaller one, by a frame that mixes both shots (as after
/// deinterlacing or a change of frame rate) or that is a shot of its own.
bool cuts_in_two_steps(const FrameWindow& window, Position at, Position other) {
    const float step = window[at].step;
    const float other_step = window[other].step;
    if (other_step > step || (other_step == step && other < at) || other_step < step / 3) {
        return false;
    }
    if (std::abs(other - at) > 1 && window.seconds_between(at, other) > longest_pause) {
        return false;
    }
    const Jump jump{std::min(at, other), std::max(at, other)};
    const Surroundings around(window, jump);
    const Thumbnail& before = window[jump.first - 1].picture;
    const Thumbnail& after = window[jump.last].picture;
    return difference(before, after) >= std::max(4 * around.step(), 15.0F) &&
           window.mismatch(jump.first - 1, jump.last) >=
               std::max(different_scenes, around.mismatch() + 0.25F);
}

}  // namespace

bool is_cut(const FrameWindow& window, Position at) {
    if (!window.has_step(at) || window[at].step < smallest_cut || in_flash(window, at)) {
        return false;
    }
    const float step = window[at].step;
    const Surroundings around(window, {at, at});
    // Only a large step can be a cut without standing out. This spares most frames the dear tests.
    const bool stands_out = step >= (step >= 30 ? 1 : 1.6F) * around.step();
    if (stands_out &&
        (replaces_scene(window, at, around) || leaps_within_scene(window, at, around))) {
        return true;
    }
    return borders_brief_still(window, at, around) ||
           std::ranges::any_of(around.moves(), [&](std::optional<Position> other) {
               return other && cuts_in_two_steps(window, at, *other);
           });
}

}  // namespace keyreel::segment
