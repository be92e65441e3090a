#include "media/live_sound.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "media/live_format.hpp"

namespace keyreel::media {

CodecPtr open_sound_decoder(const AVCodecParameters& sound) {
    const AVCodec* codec = avcodec_find_decoder(sound.codec_id);
    if (codec == nullptr || codec->type != AVMEDIA_TYPE_AUDIO) return nullptr;
    CodecPtr decoder = make_codec(codec, sound);
    const bool is_usable = sound.sample_rate > 0 && sound.ch_layout.nb_channels > 0 &&
                           avcodec_open2(decoder.get(), nullptr, nullptr) >= 0;
    return is_usable ? std::move(decoder) : nullptr;
}

LiveSoundCoder::LiveSoundCoder(CodecPtr decoder, const std::filesystem::path& file)
    : decoder_(std::move(decoder)),
      format_{decoder_->sample_rate <= 16'000 ? 16'000 : 48'000,
              decoder_->ch_layout.nb_channels > 1 ? 2 : 1},
      encoder_(file, "aac",
               [&](AVCodecContext& codec, Dictionary& options) {
                   av_channel_layout_default(&codec.ch_layout, format_.channels);
                   codec.sample_rate = format_.rate;
                   codec.sample_fmt = AV_SAMPLE_FMT_FLTP;
                   codec.bit_rate = std::min(2 * format_.rate, 64'000) * format_.channels;
                   options.set("aac_coder", "fast");
               }),
      queue_(format_.channels) {}

Packets LiveSoundCoder::code(const AVPacket& packet) {
    const std::int64_t start = av_rescale(packet.pts, format_.rate, live_tick.den);
    const int jitter = queue_end() == 0 ? 0 : format_.rate / 10;
    if (start < queue_end() - jitter || avcodec_send_packet(decoder_.get(), &packet) < 0) return {};
    Packets packets;
    // A second at a time, since the gap may be as long as the clip.
    for (const bool has_gap = start > queue_end() + jitter; has_gap && queue_end() < start;) {
        const auto silent = std::min<std::int64_t>(start - queue_end(), format_.rate);
        for (auto& samples : queue_) samples.resize(samples.size() + silent);
        encode_queue(packets);
    }
    const FramePtr decoded = make_frame();
    while (avcodec_receive_frame(decoder_.get(), decoded.get()) >= 0) {
        if (const FramePtr sound = converted(*decoded)) queue(*sound);
    }
    encode_queue(packets);
    return packets;
}

Packets LiveSoundCoder::finish() { return encoder_.encode(nullptr); }

/// Null if it cannot be.
FramePtr LiveSoundCoder::converted(AVFrame& sound) {
    if (sound.ch_layout.order == AV_CHANNEL_ORDER_UNSPEC) {
        av_channel_layout_default(&sound.ch_layout, sound.ch_layout.nb_channels);
    }
    const auto room = av_rescale(sound.nb_samples, format_.rate, std::max(sound.sample_rate, 1));
    FramePtr result = make_sound(format_, static_cast<int>(room) + 64);
    if (swr_convert_frame(resampler_.get(), result.get(), &sound) >= 0) return result;
    swr_close(resampler_.get());  // The next frame sets it up anew.
    return nullptr;
}

void LiveSoundCoder::queue(const AVFrame& sound) {
    constexpr float loudest = 4;  // Wilder samples stop the encoder.
    for (int channel = 0; channel < format_.channels; ++channel) {
        for (const float sample : samples_of(sound, channel)) {
            const float tamed = std::isnan(sample) ? 0 : std::clamp(sample, -loudest, loudest);
            queue_[channel].push_back(tamed);
        }
    }
}

void LiveSoundCoder::encode_queue(Packets& packets) {
    constexpr int length = 1024;  // Of an AAC packet.
    std::int64_t taken = 0;
    for (; taken + length <= std::ssize(queue_[0]); taken += length) {
        const FramePtr sound = make_sound(format_, length);
        for (int channel = 0; channel < format_.channels; ++channel) {
            std::copy_n(&queue_[channel][taken], length, samples_of(*sound, channel).begin());
        }
        sound->pts = encoded_ + taken;
        sound->duration = length;
        std::ranges::move(encoder_.encode(sound.get()), std::back_inserter(packets));
    }
    for (auto& samples : queue_) samples.erase(samples.begin(), samples.begin() + taken);
    encoded_ += taken;
}

}  // namespace keyreel::media
