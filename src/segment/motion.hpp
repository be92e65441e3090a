#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/motion_picture.hpp"
#include "keyreel/analysis.hpp"

namespace keyreel::segment {

/// Pictures this many seconds apart show every event. More only cost time.
inline constexpr double motion_step = 0.15;

/// An object that stands still for up to this many seconds and then moves on makes one event.
inline constexpr double longest_rest = 30;

/// Of a moving object, as a share of the picture, unless the options give another.
inline constexpr double default_least_size = 0.001;

/// Times are in seconds, on the clock of the pictures.
struct MotionEvent {
    double start = 0;  ///< With the lead-in, but not before the first picture or the last event.
    double end = 0;    ///< With the lead-out. It may lie after the last picture.
    std::int64_t best_frame = 0;  ///< Shows what moves large, whole and sharp.
    double best_seconds = 0;
    double share = 0;  ///< Of the best frame that moving objects cover.
    double merit = 0;  ///< Of the best frame. Comparable among one camera's frames.
    /// False while it may yet turn out to be a change of light. Such a one is never returned.
    bool confirmed = false;
};

class MotionDetector;

/// Finds the events in a stream of pictures from a fixed camera, in about a megabyte. The same
/// pictures always give the same events.
class EventTracker {
public:
    /// `zone` stands for the options' regions.
    EventTracker(const EventOptions& options, const MotionZone& zone);
    EventTracker(EventTracker&&) noexcept;
    EventTracker& operator=(EventTracker&&) noexcept;
    ~EventTracker();

    /// Takes the next picture, at any distance from the last; `frame` is the caller's name for it.
    /// Returns the events that are now certain, in order. They never overlap, but may touch.
    ///
    /// An event is certain at most 1.5 s after its end, if what moved has left. If that still
    /// stands there, it is certain after `longest_rest`, and ends where the motion did.
    [[nodiscard]] std::vector<MotionEvent> add(const MotionPicture& picture, double seconds,
                                               std::int64_t frame);

    /// The events not yet returned, in order: a few at most. They may still grow, be joined or,
    /// unless confirmed, be dropped. A picture that is not the best frame of one, just after it
    /// was added, never becomes a best frame.
    [[nodiscard]] std::span<const MotionEvent> pending() const { return pending_; }

    /// Ends the pending events, no later than `seconds`, and returns those that are confirmed.
    /// More pictures may follow, so this also serves to cut an event that has grown too long.
    [[nodiscard]] std::vector<MotionEvent> finish(double seconds);

private:
    /// Adds a step of motion, and joins it with all that has happened since `since`.
    void extend(MotionEvent step, double since);
    [[nodiscard]] std::vector<MotionEvent> release(double ended_by);

    std::unique_ptr<MotionDetector> detector_;
    double lead_in_;
    double lead_out_;
    double longest_gap_;  ///< Between two steps of motion that are one event.
    std::vector<MotionEvent> pending_;
    std::optional<double> last_seconds_;
    double earliest_start_ = 0;
};

}  // namespace keyreel::segment
