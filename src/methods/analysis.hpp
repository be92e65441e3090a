#pragma once

#include "keyreel/analysis.hpp"
#include "media/video.hpp"

namespace keyreel::methods {

/// Throws OptionError if no section is asked for, or if an option's value is out of range.
void check_sections(const Sections& sections);

/// keyreel::analyse() on a video that is open already, with the `run` that it was opened with.
[[nodiscard]] Summary analyse(media::Video& video, const Sections& sections, const RunOptions& run,
                              const StillCallback& on_still = {});

}  // namespace keyreel::methods
