#pragma once

#include <span>
#include <vector>

#include "select/still_camera.hpp"
#include "select/view.hpp"

namespace keyreel::select {

/// Marks the `views` of `scene` that show under half of what passes within three seconds of them.
/// A selector would favour those: the frame nearest to all others is the empty scene, and a path
/// would begin and end with it.
[[nodiscard]] std::vector<bool> find_glimpses(std::span<const View> views, const StillScene& scene);

}  // namespace keyreel::select
