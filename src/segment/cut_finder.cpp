#include "segment/cut_finder.hpp"

#include <algorithm>
#include <optional>

#include "segment/cut_flash.hpp"
#include "segment/shot_measures.hpp"
#include "segment/shot_pattern.hpp"

namespace keyreel::segment {
namespace {

constexpr float smallest_cut = 2.5F;       // As a `difference`. Coding noise stays below it.
constexpr double longest_repeat = 0.35;    // Seconds. A picture held longer has stopped moving.
constexpr float unrelated_scenes = 0.43F;  // A mismatch that motion seldom causes.

/// A change that may be a cut: one step, or two with a half-way frame between them.
struct Jump {
    Position first;
    Position last;
};

/// The nearest step in `direction` that shows how the shot there moves. Repeated frames and
/// flashes do not. There is none where the picture stands still.
std::optional<Position> next_move(const FrameWindow& window, Position from, int direction) {
    const float largest_repeat = window[from].step / 16;
    for (Position at = from + direction; window.has_step(at); at += direction) {
        if (window.seconds_between(from, at) > longest_repeat && at != from + direction) {
            break;
        }
        if (window[at].step > largest_repeat && !in_flash(window, at)) {
            return at;
        }
    }
    return std::nullopt;
}

/// The moves on the two sides of a jump.
class Surroundings {
public:
    Surroundings(const FrameWindow& window, Jump jump)
        : window_(window),
          moves_{next_move(window, jump.first, -1), next_move(window, jump.last, 1)} {}

    /// The larger of the two moves.
    [[nodiscard]] std::optional<Position> larger() const {
        return step_of(moves_[0]) > step_of(moves_[1]) ? moves_[0] : moves_[1];
    }

    [[nodiscard]] float step() const { return step_of(larger()); }

    [[nodiscard]] float mismatch() const {
        float most = 0;
        for (const std::optional<Position>& move : moves_) {
            most = std::max(most, move ? window_.mismatch(*move) : 0);
        }
        return most;
    }

private:
    [[nodiscard]] float step_of(std::optional<Position> move) const {
        return move ? window_[*move].step : 0;
    }

    const FrameWindow& window_;
    std::array<std::optional<Position>, 2> moves_;
};

/// The larger of the steps just before and after a step.
float adjacent_step(const FrameWindow& window, Position at) {
    return std::max(window[at - 1].step, window.has(at + 1) ? window[at + 1].step : 0);
}

/// Another scene appears, in a way that the motion on either side does not account for.
bool replaces_scene(float step, float mismatch, const Surroundings& around) {
    return mismatch >= different_scenes &&
           (step >= 1.6F * around.step() || mismatch >= around.mismatch() + 0.14F);
}

/// Pattern and colours both change altogether. This finds the cuts of a run of very short, still
/// shots, where the moves on either side are cuts themselves.
bool replaces_everything(const FrameWindow& window, Position at) {
    return window[at].step >= 3 * adjacent_step(window, at) &&
           palette_distance(window[at - 1].picture, window[at].picture) >= 12 &&
           window.mismatch(at) >= unrelated_scenes;
}

/// Much of the scene stays, but the rest leaps: a jump cut, or a cut inside a fixed surround.
bool leaps_within_scene(const FrameWindow& window, Position at, const Surroundings& around) {
    const Thumbnail& before = window[at - 1].picture;
    const Thumbnail& after = window[at].picture;
    const float step = window[at].step;
    // Smaller leaps are a page that scrolls, a window that opens or a caption that appears.
    if (step < 15 || step < 3 * around.step()) {
        return false;
    }
    const bool only_light = palette_distance(before, after) > 0.85F * step;
    const bool recoloured = chroma_difference(before, after) >= 20;
    return !only_light &&
           (recoloured || window.mismatch(at) >= std::max(0.17F, 2.5F * around.mismatch()));
}

/// The cut is spread over this step and a smaller one, by a frame that mixes both shots (as after
/// deinterlacing or a change of frame rate) or that is a shot of its own.
bool cuts_in_two_steps(const FrameWindow& window, Position at, Position other) {
    const float step = window[at].step;
    const float other_step = window[other].step;
    if (other_step > step || (other_step == step && other < at) || other_step < step / 3) {
        return false;
    }
    const Jump jump{std::min(at, other), std::max(at, other)};
    const Surroundings around(window, jump);
    const Thumbnail& before = window[jump.first - 1].picture;
    const Thumbnail& after = window[jump.last].picture;
    return difference(before, after) >= std::max(4 * around.step(), 15.0F) &&
           pattern_mismatch(before, after) >= std::max(different_scenes, around.mismatch() + 0.25F);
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
    if (stands_out && (replaces_scene(step, window.mismatch(at), around) ||
                       leaps_within_scene(window, at, around))) {
        return true;
    }
    const std::optional<Position> other = around.larger();
    return replaces_everything(window, at) || (other && cuts_in_two_steps(window, at, *other));
}

}  // namespace keyreel::segment
