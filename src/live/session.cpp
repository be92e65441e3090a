#include "live/session.hpp"

#include <algorithm>
#include <utility>

#include "segment/motion.hpp"

namespace keyreel::live {
namespace {

/// Holds one of the cores that the streams share.
class CoreTurn {
public:
    explicit CoreTurn(std::counting_semaphore<>& cores) : cores_(cores) { cores_.acquire(); }
    CoreTurn(const CoreTurn&) = delete;
    CoreTurn& operator=(const CoreTurn&) = delete;
    ~CoreTurn() { cores_.release(); }

private:
    std::counting_semaphore<>& cores_;
};

}  // namespace

Session::Session(Post& post, const media::LivePacket& key)
    : post_(post),
      connected_{.address = post.address,
                 .directory = post.archive.folder(post.stream),
                 .codec = media::codec_name(key),
                 .sound = media::has_sound(key)},
      decoder_(key, post.codec_threads),
      recorder_(post),
      started_at_(key.seconds),
      latest_(key.seconds) {}

void Session::take(const media::LivePacket& packet, bool behind) {
    recorder_.add(packet);
    if (packet.is_sound) return;
    if (packet.is_frame) {
        ++post_.totals.frames;
        sent_last_frame_ = must_decode(packet, behind);
        latest_ = std::max(latest_, packet.seconds);
        if (packet.hole > 0 && lookout_)
            holes_.push_back({packet.seconds - packet.hole, packet.seconds});
    }
    // A second field goes with its first. No header may be missed.
    if (!sent_last_frame_ && (packet.is_frame || packet.is_second_field)) return;
    if (packet.is_frame) {
        constexpr std::size_t remembered = 16;
        sent_.push_back(packet.seconds);
        if (sent_.size() > remembered) sent_.pop_front();
    }
    see([&] {
        const CoreTurn turn(post_.cores);
        return decoder_.decode(packet);
    }());
}

bool Session::must_decode(const media::LivePacket& packet, bool behind) {
    if (dropping_ && packet.key && !behind) {
        stop_dropping(packet.seconds);
        started_at_ = packet.seconds;
        return true;
    }
    if (!dropping_ && behind && lookout_) {
        see(decoder_.drain());
        has_missed_frames_ = true;
        dropping_ = Dropping{.from = latest_};
    }
    if (dropping_) {
        ++dropping_->frames;
        return false;
    }
    // In an open GOP, the frames before the first key lack their references.
    return packet.seconds >= started_at_ && is_needed(packet);
}

bool Session::is_needed(const media::LivePacket& packet) const {
    const auto stands_in = [&](double sent) {
        return sent <= packet.seconds && packet.seconds - sent < segment::motion_step;
    };
    return !packet.disposable || std::ranges::none_of(sent_, stands_in);
}

void Session::stop_dropping(double seconds) {
    if (!dropping_) return;
    post_.totals.dropped += dropping_->frames;
    post_.tell(Notice::Dropped{recorder_.time_of_day(dropping_->from),
                               recorder_.time_of_day(seconds), dropping_->frames});
    dropping_.reset();
}

void Session::see(const std::vector<media::LiveFrame>& frames) {
    for (const media::LiveFrame& frame : frames) see(frame);
}

void Session::see(const media::LiveFrame& frame) {
    ++post_.totals.decoded;
    if (last_look_ && frame.seconds <= *last_look_) return;
    for (; !holes_.empty() && holes_.front().to <= frame.seconds; holes_.pop_front()) {
        const Hole hole = holes_.front();
        if (lookout_) lookout_->cut(hole.from, hole.to);
        tell_gap(hole.from, hole.to, Notice::Gap::Cause::missing);
    }
    if (is_unfit(frame)) {
        has_missed_frames_ = true;
        return;
    }
    const media::Size size = media::display_size(frame.frame);
    if (!lookout_ || size.width != size_.width || size.height != size_.height) {
        start_lookout(frame);
    } else if (last_look_ && frame.seconds - *last_look_ < 0.75 * segment::motion_step) {
        return;  // With some slack, since the frames that had to be decoded may as well serve.
    }
    if (!lookout_) return;
    if (std::exchange(has_missed_frames_, false)) lookout_->skip_to(frame.seconds);
    last_look_ = frame.seconds;
    lookout_->look(frame);
}

/// A clip holds pictures of one size, and what was learnt of the scene no longer fits.
void Session::start_lookout(const media::LiveFrame& frame) {
    size_ = media::display_size(frame.frame);
    if (lookout_) {
        lookout_->cut(last_look_.value_or(0), frame.seconds);
    } else {
        connected_.width = size_.width;
        connected_.height = size_.height;
        post_.tell(connected_);
        if (post_.video_until) {
            const WallTime back = recorder_.time_of_day(frame.seconds);
            post_.tell(Notice::Gap{std::min(*post_.video_until, back), back});
        }
    }
    lookout_.emplace(post_, recorder_, frame.frame);
}

/// Damage passes for motion. Yet most of a picture survives it, and the next key frame may be far
/// off, so damaged frames are shunned only for a while.
bool Session::is_unfit(const media::LiveFrame& frame) {
    constexpr double longest_shunned = 2;
    if (!frame.frame.damaged) {
        end_damage(frame.seconds);
        damage_is_told_ = false;
        return false;
    }
    if (damage_is_told_) return false;
    if (!damaged_since_) damaged_since_ = frame.seconds;
    if (frame.seconds - *damaged_since_ < longest_shunned) return true;
    end_damage(frame.seconds);
    damage_is_told_ = true;
    return false;
}

void Session::end_damage(double seconds) {
    if (!damaged_since_) return;
    post_.totals.damaged = true;
    tell_gap(*damaged_since_, seconds, Notice::Gap::Cause::damage);
    damaged_since_.reset();
}

void Session::tell_gap(double from, double to, Notice::Gap::Cause cause) {
    post_.tell(Notice::Gap{recorder_.time_of_day(from), recorder_.time_of_day(to), cause});
}

void Session::pause() {
    if (lookout_) lookout_->cut(last_look_.value_or(0), 0);
}

void Session::finish() {
    see(decoder_.drain());
    stop_dropping(latest_);
    end_damage(latest_);
    if (!lookout_) return;
    lookout_->cut(latest_, latest_);
    post_.video_until = recorder_.time_of_day(latest_);
}

}  // namespace keyreel::live
