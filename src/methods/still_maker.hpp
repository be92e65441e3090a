#pragma once

#include <cstdint>
#include <deque>
#include <future>
#include <optional>
#include <vector>

#include "keyreel/analysis.hpp"
#include "media/video.hpp"

namespace keyreel::methods {

/// Turns picked frames into stills for the caller's callback, off the calling thread.
class StillMaker {
public:
    /// `video` and `on_still` must outlive it. Without a callback, it makes no pictures.
    StillMaker(media::Video& video, std::optional<int> width, const StillCallback& on_still);

    /// Starts on a picture that is at hand. Waits while all threads are busy.
    void make(media::Frame picture);

    /// Notes a frame that has to be decoded again.
    void fetch(std::int64_t frame) {
        if (on_still_) to_fetch_.push_back(static_cast<std::int32_t>(frame));
    }

    /// Decodes those, and waits for all stills.
    void finish();

private:
    void deliver(const media::Frame& picture) const;
    void wait_until(std::size_t pending);

    media::Video& video_;
    std::optional<int> width_;
    const StillCallback& on_still_;
    std::vector<std::int32_t> to_fetch_;
    std::deque<std::future<void>> pending_;
};

}  // namespace keyreel::methods
