#pragma once

#include "segment/shot_window.hpp"

namespace keyreel::segment {

/// Whether so many frames, which last so long, are few enough for a flash.
[[nodiscard]] constexpr bool brief_as_flash(std::int64_t frames, double seconds) {
    return (frames <= 3 && seconds <= 0.7) || (frames <= 30 && seconds <= 0.25);
}

/// Whether the picture after a burst of light shows the scene from before it, given
/// their `pattern_mismatch`.
[[nodiscard]] bool scene_is_back(const Thumbnail& before, const Thumbnail& after, float mismatch);

/// Whether a step leads into, through or out of a flash: a sudden, brief rise of light in all or
/// part of the picture, after which the scene is back.
[[nodiscard]] bool in_flash(const FrameWindow& window, Position step);

}  // namespace keyreel::segment
