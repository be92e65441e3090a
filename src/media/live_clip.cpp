#include "media/live_clip.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <optional>
#include <queue>
#include <utility>
#include <vector>

#include "media/container.hpp"
#include "media/live_format.hpp"
#include "media/live_sound.hpp"
#include "media/muxer.hpp"

namespace keyreel::media {
namespace {

StreamFormat clip_pictures(const LiveFormat& format, const AVFrame& like) {
    ParametersPtr video = copy_of(*format.video);
    const Margins crop = container_crop(*video);  // The clip states it too.
    video->width = like.width + crop.left + crop.right;
    video->height = like.height + crop.top + crop.bottom;
    video->format = like.format;
    video->sample_aspect_ratio = like.sample_aspect_ratio;
    return {std::move(video), live_tick};
}

/// FFmpeg's name for it.
const char* clip_container(const AVCodecParameters& video) {
    constexpr std::array in_mp4{AV_CODEC_ID_H264,      AV_CODEC_ID_HEVC,  AV_CODEC_ID_AV1,
                                AV_CODEC_ID_VP9,       AV_CODEC_ID_MJPEG, AV_CODEC_ID_MPEG4,
                                AV_CODEC_ID_MPEG2VIDEO};
    if (std::ranges::find(in_mp4, video.codec_id) != in_mp4.end()) return "mp4";
    const bool in_matroska = video.codec_id != AV_CODEC_ID_RAWVIDEO &&
                             avformat_query_codec(av_guess_format("matroska", nullptr, nullptr),
                                                  video.codec_id, FF_COMPLIANCE_UNOFFICIAL) == 1;
    return in_matroska ? "matroska" : "nut";
}

/// Absent if there is no sound, or it is AAC already.
std::optional<LiveSoundCoder> coder_for(const LiveFormat& format,
                                        const std::filesystem::path& file) {
    if (!format.sound || format.sound->codec_id == AV_CODEC_ID_AAC) return std::nullopt;
    return LiveSoundCoder(CodecPtr(allocated(open_sound_decoder(*format.sound).release())), file);
}

StreamFormat clip_sound(const LiveFormat& format, const std::optional<LiveSoundCoder>& coder) {
    if (coder) return coder->format();
    return {format.sound ? copy_of(*format.sound) : nullptr, live_tick};
}

}  // namespace

struct LiveClip::State {
    static constexpr std::int64_t never = std::numeric_limits<std::int64_t>::min();
    /// Bounds on what a container adds.
    static constexpr std::int64_t header_bytes = 4096;
    static constexpr std::int64_t index_bytes_per_packet = 48;

    State(const std::filesystem::path& file, const LivePacket& key, const Frame& like)
        : container(clip_container(*key.format->video)),
          coder(coder_for(*key.format, file)),
          muxer(file, container.c_str(), clip_pictures(*key.format, *like.picture),
                clip_sound(*key.format, coder)),
          start(to_live_ticks(key.seconds)) {}

    /// A clip must start at a key frame, which may lie before a hole of hours. It closes that up.
    std::int64_t place(const LivePacket& packet) {
        constexpr std::int64_t longest_hold = std::int64_t{60} * live_tick.den;
        const std::int64_t hold = to_live_ticks(packet.seconds) - start - latest;
        if (hold > longest_hold) start += hold - live_tick.den;
        const std::int64_t ticks = to_live_ticks(packet.seconds) - start;
        latest = std::max(latest, ticks);
        return ticks;
    }

    void take_sound(AVPacket& packet) {
        constexpr std::int64_t least_step = live_tick.den / 1000;
        av_packet_free_side_data(&packet);
        packet.dts = packet.pts;
        if (coder) {
            for (const PacketPtr& coded : coder->code(packet)) write_sound(*coded);
        } else if (packet.pts >= last_sound + least_step) {  // Overlapping sound cannot be stored.
            last_sound = packet.pts;
            write_sound(packet);
        }
    }

    void write_sound(AVPacket& packet) {
        bytes += packet.size + index_bytes_per_packet;
        muxer.write_sound(packet);
    }

    /// RTSP has no decoding times, and others' jump. These are the display times, sorted and
    /// held back.
    void write_picture(PacketPtr packet) {
        waiting.push(packet->pts);
        last_picture = packet->dts = std::max(waiting.top(), last_picture + 1);
        waiting.pop();
        packet->pts = std::max(packet->pts, packet->dts);
        bytes += packet->size + index_bytes_per_packet;
        muxer.write(std::move(packet));
    }

    std::string container;
    std::optional<LiveSoundCoder> coder;
    Muxer muxer;
    std::int64_t start;
    std::int64_t latest = 0;
    std::priority_queue<std::int64_t, std::vector<std::int64_t>, std::greater<>> waiting;
    std::int64_t last_picture = never;
    std::int64_t last_sound = never;
    std::int64_t bytes = header_bytes;
};

LiveClip::LiveClip(const std::filesystem::path& file, const LivePacket& key, const Frame& like,
                   int reorder_depth)
    : state_(std::make_unique<State>(file, key, like)) {
    for (int i = 1; i <= reorder_depth; ++i) state_->waiting.push(-i * key.data->duration);
}

LiveClip::~LiveClip() = default;

void LiveClip::write(const LivePacket& packet) {
    const std::int64_t ticks = state_->place(packet);
    if (ticks < 0) return;
    PacketPtr copy(allocated(av_packet_clone(packet.data.get())));
    copy->pts = ticks;
    copy->flags = packet.key || packet.is_sound ? AV_PKT_FLAG_KEY : 0;
    if (packet.is_sound) {
        state_->take_sound(*copy);
    } else {
        state_->write_picture(std::move(copy));
    }
}

void LiveClip::finish() {
    if (state_->coder) {
        for (const PacketPtr& coded : state_->coder->finish()) state_->write_sound(*coded);
    }
    state_->muxer.finish();
}

std::string LiveClip::extension() const {
    return state_->container == "matroska" ? ".mkv" : "." + state_->container;
}

std::int64_t LiveClip::bytes() const { return state_->bytes; }

}  // namespace keyreel::media
