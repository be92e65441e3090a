#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "keyreel/analysis.hpp"
#include "media/video.hpp"
#include "methods/cue_reader.hpp"
#include "segment/shot_detector.hpp"
#include "select/footage.hpp"
#include "select/score_track.hpp"

namespace keyreel::methods {

/// Chooses a skim. docs/skim.md tells the whole of it.
class SkimMaker {
public:
    /// Starts to measure the sound, on a thread of its own. `video` must outlive the maker.
    SkimMaker(media::Video& video, const SkimOptions& options);

    /// Takes the frames of plan_samples(), or more, in order.
    void see(std::int64_t frame, const media::Glance& glance);

    /// Takes what `detector` found in the whole selection, after every frame of that was shown.
    /// Without this, the clips are decoded to find their cuts.
    void know_shots(std::span<const segment::Boundary> boundaries,
                    const segment::ShotDetector& detector);

    /// The cues of the frames that it saw, and of its sound track. No frame may follow.
    [[nodiscard]] const FeatureTable& cues() { return reader_.reading().cues.table; }

    struct Result {
        Importance importance;
        Skim skim;
        std::optional<std::string> warning;
    };

    /// Without `track`, the default method scores the cues. A skim of no `events` has no clips.
    [[nodiscard]] Result finish(const std::optional<select::ScoreTrack>& track,
                                const std::optional<std::vector<Event>>& events = {});

private:
    /// `scores` has one for each second. If they are `decisive`, little else has a say.
    [[nodiscard]] select::Clips fit_to_length(const std::vector<double>& scores, bool decisive);
    [[nodiscard]] Skim skim_of(const select::Clips& clips) const;

    media::Video& video_;
    SkimOptions options_;
    std::optional<select::Joints> joints_;
    FrameRange range_;  ///< The part of the selection that clips can lie in.
    CueReader reader_;
    select::Scrutiny known_;
    bool knows_shots_ = false;
};

}  // namespace keyreel::methods
