#pragma once

#include <string>
#include <vector>

#include "core/scores.hpp"
#include "keyreel/analysis.hpp"
#include "keyreel/feature_table.hpp"
#include "media/video.hpp"

namespace keyreel::methods {

/// The method that is asked for, or else the model's, or else the one that multiview options
/// imply, or else the default.
[[nodiscard]] Method method_of(const Sections& sections);

/// Throws OptionError if no section is asked for, if an option's value is out of range, if the
/// model does not fit, or if an option has no use.
void check_sections(const Sections& sections);

struct Analysis {
    Summary summary;  ///< Its own warnings are those on damage, which concern every section.
    std::vector<std::string> keyframe_warnings;
    std::vector<std::string> skim_warnings;
};

/// keyreel::analyse() on a video that is open already, with the events' stills apart.
[[nodiscard]] Analysis analyse(media::Video& video, const Sections& sections,
                               const StillCallback& on_still = {},
                               const StillCallback& on_event_still = {});

/// When the key frames begin that analyse() picks, given no count, if the method or its model
/// gives `scores` to the rows of `table`. In seconds, ascending.
[[nodiscard]] std::vector<double> keyframe_times(media::Video& video, Method method,
                                                 const FeatureTable& table, const Scores& scores,
                                                 bool has_model);

/// What the multiview method makes of a video, as `evaluate` judges it.
struct Verdict {
    std::vector<double> times;      ///< When each row of `scores` begins, in seconds.
    Scores scores;                  ///< Those behind a skim.
    std::vector<double> keyframes;  ///< As keyframe_times() gives them.
};

/// That method has no table to score: it goes from the video to its picks. Of `sections`, only the
/// model and the options of methods apply.
[[nodiscard]] Verdict multiview_verdict(media::Video& video, const Sections& sections = {});

}  // namespace keyreel::methods
