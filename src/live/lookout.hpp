#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "live/post.hpp"
#include "live/recorder.hpp"
#include "live/seen_time.hpp"
#include "media/live_decoder.hpp"
#include "segment/motion.hpp"

namespace keyreel::live {

/// Finds the events in pictures of one size, and has them recorded.
class Lookout {
public:
    /// `first` is the first frame that it will look at. Throws OptionError for a region outside it.
    Lookout(Post& post, Recorder& recorder, const media::Frame& first);

    /// Frames come in display order, about `segment::motion_step` apart.
    void look(const media::LiveFrame& frame);

    /// The frames since the last look, up to `seconds`, could not be looked at.
    void skip_to(double seconds);

    /// Ends the event, if there is one, by `seconds`. None will start before `resume`.
    void cut(double seconds, double resume);

private:
    void report(const std::vector<segment::MotionEvent>& events, double cut_at);
    void follow(const media::LiveFrame& frame);
    void begin(const segment::MotionEvent& event);

    Recorder& recorder_;
    double lead_in_;
    double patience_;  ///< How long after an event's end it is closed at the latest.
    segment::EventTracker tracker_;
    SeenTime clock_;
    std::map<std::int64_t, media::LiveFrame> best_frames_;  ///< Of the pending events, by number.
    std::optional<double> last_look_;
    double earliest_start_ = 0;
};

}  // namespace keyreel::live
