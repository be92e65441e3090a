#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <semaphore>
#include <string>

#include "core/motion_picture.hpp"
#include "keyreel/watch.hpp"
#include "live/archive.hpp"

namespace keyreel::live {

/// What the parts that watch one stream share, from one connection to the next.
struct Post {
    const WatchOptions& options;
    Archive& archive;
    std::size_t stream;   ///< Its place in the archive.
    std::string address;  ///< Without secrets.
    std::function<void(Notice::News)> tell;
    std::counting_semaphore<>& cores;  ///< Taken to decode.
    int codec_threads = 1;

    Notice::Finished totals;
    /// Regions are in pixels of the first picture, and stay on their part of the scene after that.
    std::optional<MotionZone> zone;
    std::optional<WallTime> video_until;  ///< The time of the latest picture that came.
};

}  // namespace keyreel::live
