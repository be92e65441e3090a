#include "media/audio_packets.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cstdlib>
#include <utility>

#include "keyreel/error.hpp"

namespace keyreel::media {
namespace {

constexpr Flicks farthest_from_pictures = 30 * flicks_per_second;

/// Absent for a missing timestamp, and for one so large that sums of it could overflow.
std::optional<Flicks> stamp_in_flicks(std::int64_t stamp, AVRational base) {
    constexpr Flicks largest = Flicks{1} << 61;
    if (stamp == AV_NOPTS_VALUE) return std::nullopt;
    const Flicks time = av_rescale_q(stamp, base, flick);
    return time > -largest && time < largest ? std::optional(time) : std::nullopt;
}

const AVStream* pick_track(const std::vector<AVStream*>& streams, std::optional<int> track) {
    if (track) return *track <= std::ssize(streams) ? streams[*track - 1] : nullptr;
    const auto best = std::ranges::max_element(streams, {}, [](const AVStream* stream) {
        return std::pair(avcodec_find_decoder(stream->codecpar->codec_id) != nullptr,
                         (stream->disposition & AV_DISPOSITION_DEFAULT) != 0);
    });
    return best == streams.end() ? nullptr : *best;
}

}  // namespace

void check_track(const Source& source, std::optional<int> track) {
    if (!track || (*track >= 1 && *track <= source.audio_tracks)) return;
    throw OptionError(fmt::format("{}: there is no audio track {}; it has {}", source.path, *track,
                                  source.audio_tracks == 0 ? "no sound"
                                  : source.audio_tracks == 1
                                      ? "only track 1"
                                      : fmt::format("tracks 1 to {}", source.audio_tracks)));
}

AudioPackets::AudioPackets(const Part& part, std::optional<int> track, std::stop_token stop)
    : part_(part), stop_(std::move(stop)) {
    if (part.source.audio_tracks == 0) return;
    demuxer_ = std::make_unique<Demuxer>(part.input);
    const AVStream* stream = pick_track(demuxer_->audio_streams(), track);
    if (stream == nullptr) return;
    stream_ = stream->index;
    parameters_ = copy_of(*stream->codecpar);
    demuxer_->keep_only(stream_);
    find_epochs();
}

/// The index lets time run on where timestamps jump back. Its key packets show by how much.
void AudioPackets::find_epochs() {
    const VideoIndex& index = part_.index;
    const AVRational base{index.base.num, index.base.den};
    // Timestamps that only count packets differ from their frames' times by a few frames.
    const Flicks noise =
        (index.reorder_depth > 0 ? 4 : 1) * to_flicks({1, part_.source.rate.frame_length});
    epochs_.push_back({0, 0, -stamp_in_flicks(index.start_stamp, base).value_or(0)});
    for (const Gop& gop : index.gops) {
        const std::int32_t frame = index.packets[gop.packet].frame;
        const auto stamp = stamp_in_flicks(gop.stamp, base);
        if (frame == PacketInfo::no_frame || !stamp) continue;
        const Flicks start = to_flicks(index.time(frame));
        if (start - *stamp > epochs_.back().shift + noise) {
            epochs_.push_back({gop.offset, start, start - *stamp});
        }
    }
}

bool AudioPackets::is_broadcast() const {
    const int flags = demuxer_->format().iformat->flags;
    return (flags & AVFMT_TS_DISCONT) != 0 && (flags & AVFMT_NO_BYTE_SEEK) == 0;
}

const AVPacket* AudioPackets::peek() {
    while (!holds_next_) {
        if (stop_.stop_requested()) throw Cancelled();
        if (!parameters_ || !demuxer_->read(*packet_)) return nullptr;
        met_damage_ |= demuxer_->met_damage() || (packet_->flags & AV_PKT_FLAG_CORRUPT) != 0;
        holds_next_ = packet_->stream_index == stream_ && packet_->size > 0 && set_time(*packet_);
    }
    return packet_.get();
}

/// False if nothing tells the packet's time, or if that is far past the video's end, where a
/// damaged timestamp would hold up all the sound after it.
bool AudioPackets::set_time(AVPacket& packet) {
    const AVRational base = demuxer_->format().streams[stream_]->time_base;
    const auto stamp =
        stamp_in_flicks(packet.pts != AV_NOPTS_VALUE ? packet.pts : packet.dts, base);
    if (packet.pos >= 0) offset_ = packet.pos;
    if (!stamp && after_seek_) return false;
    after_seek_ = false;

    Flicks start = last_start_ + last_length_;
    if (stamp && is_near_its_pictures(place(*stamp))) start = place(*stamp);
    if (start > to_flicks(part_.index.duration()) + farthest_from_pictures) return false;
    const Flicks stated = stamp_in_flicks(packet.duration, base).value_or(0);
    if (stated > 0) {
        last_length_ = stated;
    } else if (start > last_start_ && start - last_start_ < flicks_per_second / 4) {
        last_length_ = start - last_start_;
    }
    packet.pts = packet.dts = last_start_ = start;
    packet.duration = last_length_;
    return true;
}

/// Sound lies a little before or after its pictures in the file, so next to a jump a packet can
/// belong to the other side. It does if that makes it follow the last packet better.
Flicks AudioPackets::place(Flicks stamp) const {
    constexpr Flicks reach = flicks_per_second * 3 / 2;
    const auto next =
        std::ranges::upper_bound(epochs_.begin() + 1, epochs_.end(), offset_, {}, &Epoch::offset);
    const auto own = next - 1;
    Flicks time = stamp + own->shift;
    const auto consider = [&](Flicks other, Flicks jump) {
        const bool follows = std::abs(other - last_start_) < std::abs(time - last_start_);
        if (follows && std::abs(other - jump) < reach) time = other;
    };
    if (own != epochs_.begin()) consider(stamp + (own - 1)->shift, own->start);
    if (next != epochs_.end()) consider(stamp + next->shift, next->start);
    return time;
}

/// A broadcast keeps sound close to its pictures. A timestamp that says otherwise is damaged.
bool AudioPackets::is_near_its_pictures(Flicks time) const {
    const VideoIndex& index = part_.index;
    if (!is_broadcast()) return true;
    const auto next = std::ranges::upper_bound(index.gops.begin() + 1, index.gops.end(), offset_,
                                               {}, &Gop::offset);
    const Gop& gop = *(next - 1);
    const TimeRange shown = index.time(gop.frames);
    const bool at_edge = next == index.gops.end() || offset_ < gop.offset || gop.offset < 0;
    return at_edge || (time > to_flicks(shown.start) - farthest_from_pictures &&
                       time < to_flicks(shown.end) + farthest_from_pictures);
}

bool AudioPackets::skip_to(Flicks time) {
    const auto ends_by_then = [&] {
        const AVPacket* packet = peek();
        return packet != nullptr && packet->pts + packet->duration <= time;
    };
    if (!ends_by_then()) return false;
    // Where timestamps repeat, they are no way to find a place.
    if (is_broadcast() || epochs_.size() == 1) seek_before(time, packet_->pts);
    while (ends_by_then()) pop();
    return true;
}

/// Containers index their key frames, so this seeks to one, and to earlier ones while the sound
/// found there is too late.
void AudioPackets::seek_before(Flicks time, Flicks now) {
    constexpr Flicks shortest_seek = 5 * flicks_per_second;
    const VideoIndex& index = part_.index;
    bool moved = false;
    for (const int margin : {1, 8, 64}) {
        const Time before{time - (margin * flicks_per_second), {flick.num, flick.den}};
        const Gop& gop =
            index.gop_of(std::max<std::int64_t>(index.first_frame_from(before) - 1, 0));
        if (!moved && to_flicks(index.time(gop.frames.first)) < now + shortest_seek) return;
        moved = true;
        if (seek(gop) && peek() != nullptr && packet_->pts <= time) return;
    }
    demuxer_ = std::make_unique<Demuxer>(part_.input);
    demuxer_->keep_only(stream_);
    holds_next_ = after_seek_ = false;
    offset_ = last_start_ = last_length_ = 0;
}

bool AudioPackets::seek(const Gop& gop) {
    holds_next_ = false;
    after_seek_ = true;
    offset_ = gop.offset;
    last_start_ = to_flicks(part_.index.time(gop.frames.first));
    AVFormatContext* format = &demuxer_->format();
    if (is_broadcast()) {
        return gop.offset >= 0 && av_seek_frame(format, -1, gop.offset, AVSEEK_FLAG_BYTE) >= 0;
    }
    // Without an index, the demuxer finds the key frame by reading the video's packets.
    AVStream& video = demuxer_->video();
    video.discard = AVDISCARD_DEFAULT;
    const bool found = gop.stamp != AV_NOPTS_VALUE &&
                       av_seek_frame(format, video.index, gop.stamp, AVSEEK_FLAG_BACKWARD) >= 0;
    video.discard = AVDISCARD_ALL;
    return found;
}

}  // namespace keyreel::media
