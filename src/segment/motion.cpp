#include "segment/motion.hpp"

#include <algorithm>
#include <limits>

#include "segment/motion_detector.hpp"

namespace keyreel::segment {

EventTracker::EventTracker(const EventOptions& options, const MotionZone& zone)
    : detector_(
          std::make_unique<MotionDetector>(zone, options.least_size.value_or(default_least_size))),
      lead_in_(options.lead_in.seconds()),
      lead_out_(options.lead_out.seconds()),
      longest_gap_(std::max(1.5, lead_out_ + std::min(lead_in_, 1.0))) {}

EventTracker::EventTracker(EventTracker&&) noexcept = default;
EventTracker& EventTracker::operator=(EventTracker&&) noexcept = default;
EventTracker::~EventTracker() = default;

std::vector<MotionEvent> EventTracker::add(const MotionPicture& picture, double seconds,
                                           std::int64_t frame) {
    if (!last_seconds_) earliest_start_ = seconds;
    const double before = last_seconds_.value_or(seconds);
    last_seconds_ = seconds;

    const Motion motion = detector_->look(picture, seconds);
    if (motion.moves) {
        // It began after the picture before, unless that is too long ago to tell.
        const double began = std::max(before, seconds - (2 * motion_step));
        extend({.start = std::max(began - lead_in_, earliest_start_),
                .end = seconds + lead_out_,
                .best_frame = frame,
                .best_seconds = seconds,
                .share = motion.share,
                .merit = motion.merit,
                .confirmed = motion.beyond_doubt},
               std::min(seconds - longest_gap_, motion.last_moved));
    }
    return release(std::min(seconds - longest_gap_, motion.resting_since) + lead_out_);
}

void EventTracker::extend(MotionEvent step, double since) {
    while (!pending_.empty() && pending_.back().end >= since + lead_out_) {
        const MotionEvent earlier = pending_.back();
        pending_.pop_back();
        const double end = step.end;
        if (earlier.merit >= step.merit) step = earlier;
        step.start = earlier.start;
        step.end = end;
        step.confirmed = true;
    }
    pending_.push_back(step);
}

std::vector<MotionEvent> EventTracker::release(double ended_by) {
    std::vector<MotionEvent> certain;
    while (!pending_.empty() && pending_.front().end < ended_by) {
        MotionEvent event = pending_.front();
        pending_.erase(pending_.begin());
        if (!event.confirmed) continue;
        event.start = std::max(event.start, earliest_start_);
        earliest_start_ = event.end;
        certain.push_back(event);
    }
    return certain;
}

std::vector<MotionEvent> EventTracker::finish(double seconds) {
    for (MotionEvent& event : pending_) event.end = std::min(event.end, seconds);
    return release(std::numeric_limits<double>::infinity());
}

}  // namespace keyreel::segment
