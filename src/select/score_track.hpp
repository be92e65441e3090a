#pragma once

#include <span>
#include <vector>

#include "core/scores.hpp"
#include "core/video_index.hpp"

namespace keyreel::select {

/// Spreads `values`, in the same order, over 0 to 1, so that their highest `share` stands clear of
/// the rest however little they differ. `values` is not empty.
[[nodiscard]] std::vector<float> contrasted(std::span<const float> values, double share);

/// Importance for choose_clips() that follows `scores` on whatever scale they come: spread, variety
/// and quiet edges then choose only among seconds that score alike.
[[nodiscard]] std::vector<double> made_decisive(std::span<const double> scores, double share_kept);

/// The frames on screen during some chosen rows in succession.
struct Run {
    FrameRange frames;
    bool follows_on = false;  ///< Only a tiny gap parts it from the run before.
    bool at_cut = false;      ///< The scores say that a shot begins with it, or just before.

    friend bool operator==(Run, Run) = default;
};

/// Scores laid out in time, whether their rows are seconds or frames. A row holds until the next.
struct ScoreTrack {
    std::vector<double> times;  ///< When each row begins, in seconds of the source. Not empty.
    Scores scores;
    bool tells_shots = false;  ///< A score of 1 marks a cut, and each shot is worth a key frame.

    /// The mean over a time that is not empty. The first row also holds before it begins.
    [[nodiscard]] float mean(double from, double to) const;

    /// In order, apart and within `range`. If no row is chosen, the highest stand in.
    [[nodiscard]] std::vector<Run> runs(const VideoIndex& index, FrameRange range) const;
};

}  // namespace keyreel::select
