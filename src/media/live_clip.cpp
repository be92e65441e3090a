#include "media/live_clip.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <queue>
#include <string_view>
#include <utility>
#include <vector>

#include "media/live_format.hpp"
#include "media/muxer.hpp"

namespace keyreel::media {
namespace {

StreamFormat clip_pictures(const LiveFormat& format, const AVFrame& like) {
    ParametersPtr video = copy_of(*format.video);
    video->width = like.width;
    video->height = like.height;
    video->format = like.format;
    video->sample_aspect_ratio = like.sample_aspect_ratio;
    return {std::move(video), live_tick};
}

}  // namespace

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

bool clip_can_hold(const AVCodecParameters& sound) {
    constexpr std::array codecs{AV_CODEC_ID_AAC, AV_CODEC_ID_MP2,  AV_CODEC_ID_MP3,
                                AV_CODEC_ID_AC3, AV_CODEC_ID_EAC3, AV_CODEC_ID_OPUS};
    const bool lacks_header = sound.codec_id == AV_CODEC_ID_OPUS && sound.extradata_size == 0;
    return std::ranges::find(codecs, sound.codec_id) != codecs.end() && sound.sample_rate > 0 &&
           sound.ch_layout.nb_channels > 0 && !lacks_header;
}

struct LiveClip::State {
    static constexpr std::int64_t never = std::numeric_limits<std::int64_t>::min();
    /// Bounds on what a container adds.
    static constexpr std::int64_t header_bytes = 4096;
    static constexpr std::int64_t index_bytes_per_packet = 48;

    State(const std::filesystem::path& file, const LivePacket& key, const Frame& like)
        : container(clip_container(*key.format->video)),
          muxer(file, container.c_str(), clip_pictures(*key.format, *like.picture),
                {key.format->sound ? copy_of(*key.format->sound) : nullptr, live_tick}),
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

    void write_sound(AVPacket& packet) {
        constexpr std::int64_t least_step = live_tick.den / 1000;
        if (packet.pts < last_sound + least_step) return;  // Overlapping sound cannot be stored.
        last_sound = packet.dts = packet.pts;
        muxer.write_sound(packet);
    }

    /// RTSP has no decoding times, and others' jump. These are the display times, sorted and
    /// held back.
    void write_picture(PacketPtr packet) {
        waiting.push(packet->pts);
        last_picture = packet->dts = std::max(waiting.top(), last_picture + 1);
        waiting.pop();
        packet->pts = std::max(packet->pts, packet->dts);
        muxer.write(std::move(packet));
    }

    std::string container;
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
    state_->bytes += copy->size + State::index_bytes_per_packet;
    if (packet.is_sound) {
        av_packet_free_side_data(copy.get());
        state_->write_sound(*copy);
    } else {
        state_->write_picture(std::move(copy));
    }
}

void LiveClip::finish() { state_->muxer.finish(); }

std::string LiveClip::extension() const {
    return state_->container == "matroska" ? ".mkv" : "." + state_->container;
}

std::int64_t LiveClip::bytes() const { return state_->bytes; }

}  // namespace keyreel::media
