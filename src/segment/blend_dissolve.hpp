#pragma once

#include <vector>

#include "segment/shot_finding.hpp"
#include "segment/shot_window.hpp"

namespace keyreel::segment {

/// Tries spans of every length for being a mix of their two ends.
class DissolveFinder {
public:
    /// Adds the dissolves that are about half done at `middle`. One may be added again, from a
    /// later frame, with ends that fit better.
    void examine(const FrameWindow& window, Position middle, std::vector<Finding>& findings);

private:
    Finding latest_;
};

}  // namespace keyreel::segment
