#pragma once

#include "segment/shot_window.hpp"

namespace keyreel::segment {

/// Whether a cut lies just before the frame at `at`. Looks about a second each way.
[[nodiscard]] bool is_cut(const FrameWindow& window, Position at);

}  // namespace keyreel::segment
