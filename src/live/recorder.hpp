#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "live/post.hpp"
#include "live/tape.hpp"
#include "media/frame.hpp"
#include "media/live_clip.hpp"
#include "media/live_decoder.hpp"

namespace keyreel::live {

/// Writes and reports the events of one connection, one at a time. Times are in seconds on the
/// connection's clock. Every member throws OutputError.
class Recorder {
public:
    explicit Recorder(Post& post) : post_(post) {}

    /// Takes every packet, whether or not it is decoded.
    void add(media::LivePacket packet);

    /// No event will start before `seconds`.
    void forget_before(double seconds);

    /// `like` is a frame of the event.
    void begin(double start, const media::Frame& like);

    [[nodiscard]] bool is_recording() const { return event_.has_value(); }

    /// The event lasts at least until `seconds`.
    void extend(double seconds);

    /// Whether the event should be cut at `seconds`, as too long or too large.
    [[nodiscard]] bool is_full(double seconds) const;

    void finish(double end, const media::LiveFrame& best, bool cut_short);

    /// The time of day at `seconds`.
    [[nodiscard]] WallTime time_of_day(double seconds) const;

private:
    struct OpenEvent {
        double start = 0;
        WallTime origin;  ///< Fixed, so that its times agree with one another.
        std::unique_ptr<media::LiveClip> clip;
        std::int64_t first = 0;  ///< The clip's, on the tape.
        std::int64_t next = 0;
        double clip_start = 0;
        double reached = 0;  ///< The latest picture written.
    };

    void write(OpenEvent& event, const media::LivePacket& packet);
    void write_late_sound(OpenEvent& event);

    Post& post_;
    Tape tape_;
    WallTime origin_;
    int reorder_depth_ = 0;
    std::optional<OpenEvent> event_;
};

}  // namespace keyreel::live
