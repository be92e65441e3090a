#include "media/live_decoder.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <utility>

#include "media/container.hpp"
#include "media/live_format.hpp"
#include "media/live_source.hpp"

namespace keyreel::media {

struct LiveDecoder::State {
    DamageFlag logged_damage;
    CodecPtr codec;
    std::shared_ptr<const LiveFormat> format;
    double last_sent = 0;
    std::optional<double> damaged_at;
    std::int64_t decoded = 0;

    void note(int status) {
        if (status == AVERROR(ENOMEM)) throw std::bad_alloc();
        if (logged_damage.take() || status < 0) note_damage(last_sent);
    }

    void note_damage(double seconds) {
        damaged_at = std::max(seconds, damaged_at.value_or(seconds));
    }

    std::vector<LiveFrame> receive() {
        constexpr int most_failures = 64;
        std::vector<LiveFrame> frames;
        for (int failures = 0; failures < most_failures;) {
            FramePtr picture = make_frame();
            const int status = avcodec_receive_frame(codec.get(), picture.get());
            if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) break;
            note(status);
            if (status < 0) {
                ++failures;
            } else if (picture->pts != AV_NOPTS_VALUE) {
                frames.push_back(accept(std::move(picture)));
            }
        }
        return frames;
    }

    LiveFrame accept(FramePtr picture) {
        const double seconds = from_live_ticks(picture->pts);
        if (picture->decode_error_flags != 0 || (picture->flags & AV_FRAME_FLAG_CORRUPT) != 0) {
            note_damage(seconds);
        } else if ((picture->flags & AV_FRAME_FLAG_KEY) != 0 && damaged_at < seconds) {
            damaged_at.reset();
        }
        apply_container_shape(*picture, *format->video);
        return {{std::move(picture), decoded++, damaged_at.has_value()}, seconds};
    }
};

LiveDecoder::LiveDecoder(const LivePacket& key, int threads) : state_(std::make_unique<State>()) {
    constexpr int pixels_for_one_core = 1920 * 1088;
    const AVCodecParameters& video = *key.format->video;
    state_->format = key.format;
    state_->codec = make_codec(avcodec_find_decoder(video.codec_id), video);
    AVCodecContext& codec = *state_->codec;
    codec.thread_count =
        video.width * video.height > pixels_for_one_core ? std::min(threads, 4) : 1;
    codec.opaque = &state_->logged_damage;
    codec.max_pixels = std::int64_t{max_picture_side} * max_picture_side;
    codec.has_b_frames = key.reorder_depth;
    if (const int status = avcodec_open2(&codec, nullptr, nullptr); status < 0) {
        throw LiveError(LiveError::Kind::lasting, fmt::format("its {} video cannot be decoded: {}",
                                                              codec_name(key), error_text(status)));
    }
}

LiveDecoder::~LiveDecoder() = default;

std::vector<LiveFrame> LiveDecoder::decode(const LivePacket& packet) {
    const PacketPtr copy(allocated(av_packet_clone(packet.data.get())));
    copy->pts = to_live_ticks(packet.seconds);
    copy->dts = AV_NOPTS_VALUE;
    state_->last_sent = packet.seconds;
    const int status = avcodec_send_packet(state_->codec.get(), copy.get());
    // A decoder may take offence at a packet without a picture.
    state_->note(packet.is_frame ? status : 0);
    if (packet.broken) state_->note_damage(packet.seconds);
    return state_->receive();
}

std::vector<LiveFrame> LiveDecoder::drain() {
    (void)avcodec_send_packet(state_->codec.get(), nullptr);
    std::vector<LiveFrame> frames = state_->receive();
    avcodec_flush_buffers(state_->codec.get());
    return frames;
}

std::string codec_name(const LivePacket& packet) {
    return avcodec_get_name(packet.format->video->codec_id);
}

bool has_sound(const LivePacket& packet) { return packet.format->sound != nullptr; }

}  // namespace keyreel::media
