#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "features/visual_seconds.hpp"
#include "pretrained/networks.hpp"
#include "vision/vision.hpp"

namespace keyreel::features {

/// The 88 columns that docs/visual.md defines.
[[nodiscard]] std::vector<std::string> visual_feature_names();

/// Gathers those columns from what was found in single frames.
class VisualMeter {
public:
    /// `usual_frame` is how long most of the video's frames last, in seconds.
    VisualMeter(const SecondRows& rows, double usual_frame);

    /// The frames that it wants to see.
    [[nodiscard]] const Samples& samples() const { return samples_; }

    /// Takes those in order; some may be left out. The motion is from the one that it saw last.
    void see(std::int64_t frame, const vision::Sight& sight);

    void see_objects(std::int64_t frame, std::span<const pretrained::Detection> objects);

    /// `cuts` are the ascending first frames of all shots but the first.
    void append_to(Columns& columns, std::span<const std::int64_t> cuts) &&;

private:
    void add_motion(FrameRange between, const vision::Motion& motion);

    SecondRows rows_;
    double longest_move_;  ///< In seconds. A frame that lasts longer is a pause.
    Samples samples_;
    Samples seen_;
    SecondMeans colours_;
    SecondMeans difference_;
    SecondMeans faces_;
    SecondMeans flow_;
    SecondMeans objects_;
};

}  // namespace keyreel::features
