#include "live/recorder.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <utility>

#include "core/files.hpp"
#include "media/live_clock.hpp"
#include "output/image_file.hpp"

namespace keyreel::live {
namespace {

/// ISO 8601 in its basic form, which every file system allows: "20310504T140309.250+0200".
std::string file_stem(WallTime time) {
    constexpr std::size_t date_length = 10;
    std::string text = format_wall_time(time);
    std::string date = text.substr(0, date_length);
    std::erase(date, '-');
    std::erase(text, ':');
    return date + text.substr(date_length);
}

}  // namespace

void Recorder::add(media::LivePacket packet) {
    origin_ = packet.origin;
    reorder_depth_ = packet.reorder_depth;
    tape_.add(std::move(packet));
}

WallTime Recorder::time_of_day(double seconds) const { return media::wall_time(origin_, seconds); }

void Recorder::forget_before(double seconds) {
    const std::int64_t key = tape_.key_for(seconds).value_or(tape_.first());
    tape_.forget_before(event_ && event_->clip ? std::min(key, event_->next) : key);
}

void Recorder::begin(double start, const media::Frame& like) {
    OpenEvent& event = event_.emplace(OpenEvent{.start = start, .origin = origin_});
    if (const std::optional<std::int64_t> key = tape_.key_for(start)) {
        event.clip = std::make_unique<media::LiveClip>(post_.archive.drafts(post_.stream).clip,
                                                       tape_.at(*key), like, reorder_depth_);
        event.first = event.next = *key;
        event.clip_start = tape_.at(*key).seconds;
        event.reached = -std::numeric_limits<double>::infinity();
    }
    post_.tell(Notice::Motion{.start = time_of_day(start), .offset = start});
}

void Recorder::extend(double seconds) {
    if (!event_ || !event_->clip) return;
    OpenEvent& event = *event_;
    if (event.next < tape_.first()) event.next = tape_.key_for(0).value_or(tape_.first());
    for (; event.next < tape_.end(); ++event.next) {
        const media::LivePacket& packet = tape_.at(event.next);
        // The B frames that show before the last picture come after it.
        if (packet.is_frame && packet.seconds > event.reached) {
            const bool has_begun = event.next > event.first;
            if (has_begun && (event.reached >= seconds || packet.seconds > seconds + 1)) break;
            event.reached = packet.seconds;
        }
        write(event, packet);
    }
}

void Recorder::write(OpenEvent& event, const media::LivePacket& packet) {
    post_.archive.reserve(post_.stream, event.clip->bytes() + packet.memory());
    event.clip->write(packet);
}

/// Containers let sound trail its pictures.
void Recorder::write_late_sound(OpenEvent& event) {
    for (std::int64_t place = event.next; place < tape_.end(); ++place) {
        const media::LivePacket& packet = tape_.at(place);
        if (packet.is_sound && packet.seconds <= event.reached) write(event, packet);
    }
}

bool Recorder::is_full(double seconds) const {
    if (!event_) return false;
    if (seconds - event_->start >= post_.options.max_clip.seconds()) return true;
    const std::optional<std::int64_t> largest = post_.archive.largest_clip();
    // Before a new key frame, the next clip would only repeat this one.
    return largest && event_->clip && event_->clip->bytes() > *largest &&
           tape_.key_for(seconds) > event_->first;
}

void Recorder::finish(double end, const media::LiveFrame& best, bool cut_short) {
    extend(end);
    if (!event_) throw std::logic_error("an event ends that has not begun");
    OpenEvent event = std::move(*event_);
    event_.reset();
    if (event.clip) {
        write_late_sound(event);
        event.clip->finish();
    }
    const std::string still = output::encode_image(media::make_still(best.frame), ImageFormat::jpg);
    post_.archive.reserve(post_.stream, (event.clip ? event.clip->bytes() : 0) + std::ssize(still));
    create_file(post_.archive.drafts(post_.stream).keyframe, still);

    const auto at = [&](double seconds) { return media::wall_time(event.origin, seconds); };
    const Archive::Files files = post_.archive.keep(post_.stream, file_stem(at(event.start)),
                                                    event.clip ? event.clip->extension() : "");
    post_.tell(Notice::Event{.start = at(event.start),
                             .end = at(end),
                             .offset = event.start,
                             .cut_short = cut_short,
                             .keyframe = files.keyframe,
                             .keyframe_time = at(best.seconds),
                             .clip = files.clip,
                             .clip_start = at(event.clip_start)});
}

}  // namespace keyreel::live
