#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "live/lookout.hpp"
#include "live/post.hpp"
#include "live/recorder.hpp"
#include "media/live_decoder.hpp"
#include "media/live_packet.hpp"

namespace keyreel::live {

/// Watches one connection: it chooses which packets are decoded and which frames are looked at,
/// and tells of those that could not be.
class Session {
public:
    /// `key` is the first packet that it will take. Throws media::LiveError.
    Session(Post& post, const media::LivePacket& key);

    /// If it is `behind`, frames are dropped up to a key frame at which it no longer is.
    void take(const media::LivePacket& packet, bool behind);

    /// Ends the event, if there is one. More packets may follow.
    void pause();

    /// The same, after it has looked at the frames that the decoder still holds.
    void finish();

private:
    struct Dropping {
        double from = 0;
        std::int64_t frames = 0;
    };

    struct Hole {
        double from = 0;
        double to = 0;
    };

    [[nodiscard]] bool must_decode(const media::LivePacket& packet, bool behind);
    [[nodiscard]] bool is_needed(const media::LivePacket& packet) const;
    void stop_dropping(double seconds);
    void see(const std::vector<media::LiveFrame>& frames);
    void see(const media::LiveFrame& frame);
    void start_lookout(const media::LiveFrame& frame);
    [[nodiscard]] bool is_unfit(const media::LiveFrame& frame);
    void end_damage(double seconds);
    void tell_gap(double from, double to, Notice::Gap::Cause cause);

    Post& post_;
    Notice::Connected connected_;
    media::LiveDecoder decoder_;
    Recorder recorder_;
    std::optional<Lookout> lookout_;
    media::Size size_;

    std::deque<double> sent_;  ///< The times of the last frames that were decoded.
    bool sent_last_frame_ = true;
    double started_at_;  ///< The key frame that decoding started or resumed with.
    double latest_;      ///< Of the frames that came.
    std::optional<Dropping> dropping_;
    std::deque<Hole> holes_;  ///< That the decoder has yet to pass.

    std::optional<double> last_look_;
    bool has_missed_frames_ = false;  ///< Since then.
    std::optional<double> damaged_since_;
    bool damage_is_told_ = false;
};

}  // namespace keyreel::live
