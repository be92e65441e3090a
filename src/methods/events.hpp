#pragma once

#include <vector>

#include "keyreel/analysis.hpp"
#include "media/video.hpp"

namespace keyreel::methods {

/// Throws OptionError if a value is out of range, whatever the video.
void check_events(const EventOptions& options);

/// The events of the selection, in order and apart. Hands over the stills of their key frames.
[[nodiscard]] std::vector<Event> find_events(media::Video& video, const EventOptions& options,
                                             const StillCallback& on_still = {});

}  // namespace keyreel::methods
