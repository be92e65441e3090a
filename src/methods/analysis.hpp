#pragma once

#include <string>
#include <vector>

#include "keyreel/analysis.hpp"
#include "media/video.hpp"

namespace keyreel::methods {

/// Throws OptionError if no section is asked for, or if an option's value is out of range.
void check_sections(const Sections& sections);

struct Analysis {
    Summary summary;  ///< Its own warnings are those on damage, which concern every section.
    std::vector<std::string> keyframe_warnings;
    std::vector<std::string> skim_warnings;
};

/// keyreel::analyse() on a video that is open already, with the `run` that it was opened with.
[[nodiscard]] Analysis analyse(media::Video& video, const Sections& sections, const RunOptions& run,
                               const StillCallback& on_still = {});

}  // namespace keyreel::methods
