#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/appearance.hpp"
#include "core/video_index.hpp"

namespace keyreel::select {

/// What only a look at every frame tells, in any order.
struct Scrutiny {
    std::vector<std::int64_t> cuts;  ///< Frames that begin a shot or a transition.
    std::vector<FrameRange> flaws;   ///< Blank, mixed or damaged frames.
};

/// The only frames at which clips may start, and those at which they may end. Both ascend.
struct Joints {
    std::vector<std::int64_t> starts;
    std::vector<std::int64_t> ends;
};

/// What clips are chosen from.
struct Footage {
    const VideoIndex& index;
    FrameRange range;

    /// One each for the whole seconds of the source that the range touches. Importance from 0 to 1
    /// has about as much say as the clips' spread, variety and edges. Over a wider span it has
    /// more.
    std::span<const double> importance;
    std::span<const Appearance> looks;

    /// How rudely a cut at a time, in seconds, breaks into the sound: from 0 to 1.
    std::function<float(double)> interruption = [](double) { return 0.0F; };

    /// Absent: clips may start and end at any frame. Else the range lies on these.
    std::optional<Joints> joints;

    /// Where every frame was looked at: ascending, and sharing no frame. Elsewhere `known` holds
    /// guesses, and may lack much.
    std::vector<FrameRange> seen;
    Scrutiny known;
};

/// How long the clips are to be together.
struct Budget {
    double seconds = 0;
    double frame = 0;  ///< A frame's usual length, which is the most that clips may run over.

    /// How far they may fall short: 2%, or half a second if that is more.
    [[nodiscard]] double tolerance() const { return seconds > 25 ? 0.02 * seconds : 0.5; }
};

/// In order, and apart.
using Clips = std::vector<FrameRange>;

}  // namespace keyreel::select
