#include "live/lookout.hpp"

#include <algorithm>
#include <limits>

#include "media/motion_picture.hpp"

namespace keyreel::live {
namespace {

const MotionZone& zone_of(Post& post, const media::Frame& first) {
    if (!post.zone) post.zone = media::make_motion_zone(first, post.options.events.regions);
    return *post.zone;
}

}  // namespace

// For a file the tracker waits to see whether what has stopped moves on. Here the news is worth
// more: an event is closed once nothing has moved for 1.5 s, or half a second after its lead-out.
Lookout::Lookout(Post& post, Recorder& recorder, const media::Frame& first)
    : recorder_(recorder),
      lead_in_(post.options.events.lead_in.seconds()),
      patience_(std::max(0.5, 1.5 - post.options.events.lead_out.seconds())),
      tracker_(post.options.events, zone_of(post, first)) {}

void Lookout::look(const media::LiveFrame& frame) {
    constexpr double not_cut = std::numeric_limits<double>::infinity();
    MotionPicture picture = media::make_motion_picture(frame.frame);
    if (frame.frame.damaged) picture.detail.fill(0);  // Any clean frame is a better key frame.
    const double now = clock_.seen(frame.seconds);
    last_look_ = frame.seconds;
    best_frames_.emplace(frame.frame.number, frame);
    report(tracker_.add(picture, now, frame.frame.number), not_cut);
    follow(frame);

    const auto pending = tracker_.pending();
    std::erase_if(best_frames_, [&](const auto& entry) {
        return std::ranges::count(pending, entry.first, &segment::MotionEvent::best_frame) == 0;
    });
    double needed = now - lead_in_ - segment::motion_step;
    for (const segment::MotionEvent& event : pending.subspan(recorder_.is_recording() ? 1 : 0)) {
        needed = std::min(needed, event.start);
    }
    recorder_.forget_before(clock_.in_stream(needed));
    clock_.forget_before(pending.empty() ? needed : std::min(needed, pending.front().start));
}

/// Keeps the recorder in step with the first event that is pending.
void Lookout::follow(const media::LiveFrame& frame) {
    if (tracker_.pending().empty()) return;
    const segment::MotionEvent event = tracker_.pending().front();
    const double now = clock_.seen(frame.seconds);
    if (event.confirmed) {
        begin(event);
        recorder_.extend(clock_.in_stream(std::min(event.end, now)));
    }
    if (now > event.end + patience_ || recorder_.is_full(frame.seconds)) {
        report(tracker_.finish(now), now);
    }
}

void Lookout::begin(const segment::MotionEvent& event) {
    if (recorder_.is_recording()) return;
    recorder_.begin(std::max(clock_.in_stream(event.start), earliest_start_),
                    best_frames_.at(event.best_frame).frame);
}

void Lookout::report(const std::vector<segment::MotionEvent>& events, double cut_at) {
    for (const segment::MotionEvent& event : events) {
        begin(event);
        earliest_start_ = clock_.in_stream(event.end);
        recorder_.finish(earliest_start_, best_frames_.at(event.best_frame), event.end >= cut_at);
    }
}

void Lookout::skip_to(double seconds) {
    if (last_look_) clock_.skip(*last_look_, seconds);
    last_look_ = seconds;
}

void Lookout::cut(double seconds, double resume) {
    skip_to(seconds);
    const double now = clock_.seen(seconds);
    report(tracker_.finish(now), now);
    best_frames_.clear();
    earliest_start_ = std::max(earliest_start_, resume);
}

}  // namespace keyreel::live
