#pragma once

#include <cstdint>
#include <vector>

#include "segment/shot_detector.hpp"

namespace keyreel::segment {

/// What one of the finders saw. Findings may contradict each other until they are settled.
struct Finding {
    Boundary boundary;
    FrameRange explains;      ///< No other boundary begins a shot at these frames.
    float strength = 0;       ///< Decides between overlapping findings of one kind.
    bool begins_shot = true;  ///< False for a flash, and for a fade that opens or closes the video.
};

/// A transition with these mixed frames; a cut has none. The new shot is pure from `mixed.end` on.
[[nodiscard]] Finding transition_over(Transition kind, FrameRange mixed);

/// Whether two findings explain the same frame, so that only one can stand.
[[nodiscard]] bool contradict(const Finding& a, const Finding& b);

/// The findings that stand, in order. Where findings overlap, a fade prevails over a dissolve, and
/// a dissolve over a cut, since each can look like the next.
[[nodiscard]] std::vector<Finding> settle(std::vector<Finding> findings);

}  // namespace keyreel::segment
