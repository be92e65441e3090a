#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "select/view.hpp"

namespace keyreel::select {

/// Something that passes through a still scene.
struct Passage {
    std::size_t first = 0;  ///< Views from this one up to, but not including, `end`.
    std::size_t end = 0;
};

/// What happens in front of a camera that doesn't move, or on a screen.
struct StillScene {
    /// For each view, the share of the picture that passing things cover. What comes to stay,
    /// such as typed text, is not counted, nor is what never rests, such as leaves.
    std::vector<float> passing;
    std::vector<Passage> passages;
    bool rests = false;  ///< For much of the time, nothing in it moves at all.

    /// The picture that the scene keeps returning to, if there is one.
    std::optional<Thumbnail> home;
};

/// Absent if the camera moves, or if there are too few views to tell. `known_home` is that of
/// the views before these.
[[nodiscard]] std::optional<StillScene> watch_still_scene(
    std::span<const View> views, const std::optional<Thumbnail>& known_home);

}  // namespace keyreel::select
