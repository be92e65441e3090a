#include "methods/still_maker.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace keyreel::methods {

StillMaker::StillMaker(media::Video& video, std::optional<int> width, const StillCallback& on_still)
    : video_(video), width_(width), on_still_(on_still) {}

void StillMaker::deliver(const media::Frame& picture) const {
    if (on_still_) on_still_(picture.number, media::make_still(picture, width_));
}

void StillMaker::make(media::Frame picture) {
    wait_until(video_.threads() - 1);
    pending_.push_back(
        std::async(std::launch::async, [this, held = std::move(picture)] { deliver(held); }));
}

void StillMaker::wait_until(std::size_t pending) {
    for (; pending_.size() > pending; pending_.pop_front()) pending_.front().get();
}

void StillMaker::finish() {
    std::ranges::sort(to_fetch_);
    std::size_t fetched = 0;
    video_.scan<std::int64_t>(
        {"taking stills", media::split_into_runs(video_.index(), to_fetch_)},
        [&](const media::FrameSource& next_frame, const auto& emit) {
            while (const auto picture = next_frame()) {
                deliver(*picture);
                emit(picture->number, 0);
            }
        },
        [&](std::int64_t) { ++fetched; });
    wait_until(0);
    if (fetched != to_fetch_.size()) throw std::logic_error("a frame decoded once but not twice");
}

}  // namespace keyreel::methods
