#pragma once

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

    /// The way from a picture to a run of blank frames, or back.
    struct Ramp {
        FrameRange frames;  ///< Those between the picture and the blank. Empty for a hard edge.
        double start = 0;   ///< Seconds.
        double end = 0;
        Thumbnail picture;  ///< The nearest frame at full strength.
        Tone blank;         ///< Of the run's nearest frame.

        [[nodiscard]] bool gradual() const { return !frames.empty(); }
    };

private:
    bool in_blank_ = false;
    std::optional<Ramp> way_out_;  ///< Into the current run. Absent if that opens the video.
};

}  // namespace keyreel::segment
