#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "segment/shot_finding.hpp"
#include "segment/shot_window.hpp"

namespace keyreel::segment {

/// Follows the runs of black or white frames, and how the picture leaves and returns.
class FadeFinder {
public:
    /// Looks at the next frame, and up to three seconds each way.
    void examine(const FrameWindow& window, Position at, std::vector<Finding>& findings);

    /// Ends the video.
    void finish(std::vector<Finding>& findings) const;

    /// One side of a run of blank frames.
    struct Side {
        Sample blank;  ///< The run's outermost frame.
        Sample clear;  ///< The nearest frame that shows the picture at full strength.
        bool gradual = false;
    };

private:
    bool in_blank_ = false;
    std::optional<Side> way_out_;  ///< Into the current run. Absent if that opens the video.
};

}  // namespace keyreel::segment
