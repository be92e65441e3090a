#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "media/video.hpp"

namespace keyreel::methods {

/// Wants a glance at some frames, and can share another's pass to get them.
struct Onlooker {
    using See = std::function<void(std::int64_t frame, const media::Glance&)>;

    std::span<const std::int32_t> frames;  ///< Ascending.

    /// Gets the undamaged ones, in order, on the thread that runs the pass.
    See see;
};

/// A pass for the onlooker alone.
void show_to(const Onlooker& onlooker, media::Video& video, std::string_view stage,
             media::Quality quality = media::Quality::draft);

/// Adds the onlooker's frames to `runs`, and keeps each run's own frames together.
[[nodiscard]] std::vector<media::Run> share_runs(const VideoIndex& index,
                                                 const std::vector<media::Run>& runs,
                                                 const Onlooker& onlooker);

}  // namespace keyreel::methods
