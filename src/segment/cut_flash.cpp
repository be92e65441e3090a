#include "segment/cut_flash.hpp"

#include <algorithm>
#include <optional>

#include "segment/shot_measures.hpp"
#include "segment/shot_pattern.hpp"

namespace keyreel::segment {
namespace {

constexpr float faintest_flash = 5;  // Levels of mean brightness.

/// Whether the frames from `first` up to, but not including, `end` could all be lit by one flash.
bool brief(const FrameWindow& window, Position first, Position end) {
    return brief_as_flash(end - first, window.seconds_between(first, end));
}

/// Follows the last of a flash's light, for as long as it dies away quickly.
Position after_glow(const FrameWindow& window, Position at, float peak) {
    while (window.has(at + 1) && window[at].brightness - window[at + 1].brightness > peak / 16 &&
           window[at + 1].step < window[at].step * 1.5F) {
        ++at;
    }
    return at;
}

/// Where the light that rises at `onset` has mostly gone again, if that is soon.
std::optional<Position> end_of_light(const FrameWindow& window, Position onset) {
    const Sample& unlit = window[onset - 1];
    float peak = window[onset].brightness - unlit.brightness;
    if (peak < faintest_flash || peak < window[onset].step / 3 ||
        brightened_share(unlit.picture, window[onset].picture) < 0.8F) {
        return std::nullopt;
    }
    for (Position at = onset + 1; window.has(at) && brief(window, onset, at); ++at) {
        const float light = window[at].brightness - unlit.brightness;
        if (light < peak / 3) {
            return after_glow(window, at, peak);
        }
        peak = std::max(peak, light);
    }
    return std::nullopt;
}

}  // namespace

bool scene_is_back(const Thumbnail& before, const Thumbnail& after, float mismatch) {
    constexpr float other_colours = 30;
    return mismatch < different_scenes && chroma_difference(before, after) < other_colours;
}

bool in_flash(const FrameWindow& window, Position step) {
    for (Position onset = step; window.has_step(onset) && brief(window, onset, step); --onset) {
        const std::optional<Position> end = end_of_light(window, onset);
        if (end && *end >= step &&
            scene_is_back(window[onset - 1].picture, window[*end].picture,
                          window.mismatch(onset - 1, *end))) {
            return true;
        }
    }
    return false;
}

}  // namespace keyreel::segment
