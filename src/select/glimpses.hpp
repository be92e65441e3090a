#pragma once

#include <functional>
#include <span>
#include <vector>

#include "select/still_camera.hpp"
#include "select/view.hpp"

namespace keyreel::select {

/// Marks the `views` of `scene` that show under half of what passes within three seconds of them.
/// A selector would favour those: the frame nearest to all others is the empty scene, and a path
/// would begin and end with it.
[[nodiscard]] std::vector<bool> find_glimpses(std::span<const View> views, const StillScene& scene);

/// Marks the `views` that show the scene with nothing in it: those outside an event's motion, and
/// those inside that hardly differ from them. None if there is no clear view of any motion, as a
/// shot such as a slide has nothing better to show.
[[nodiscard]] std::vector<bool> find_vacant(std::span<const View> views,
                                            const std::function<bool(const View&)>& in_motion);

}  // namespace keyreel::select
