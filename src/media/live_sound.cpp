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
    if (avcodec_send_packet(decoder_.get(), &packet) < 0) return {};
    std::int64_t start = av_rescale(packet.pts, format_.rate, live_tick.den);
    for (const FramePtr decoded = make_frame();
         avcodec_receive_frame(decoder_.get(), decoded.get()) >= 0;) {
        const FramePtr sound = converted(*decoded);
        if (!sound) break;
        queue(*sound, start);
        start += sound->nb_samples;
    }
    return encode_queue();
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

void LiveSoundCoder::queue(const AVFrame& sound, std::int64_t start) {
    constexpr float loudest = 4;  // Wilder samples stop the encoder.
    const int jitter = format_.rate / 10;
    const std::int64_t gap = start - encoded_ - std::ssize(queue_[0]);
    if (gap < -jitter) return;
    const bool is_first = encoded_ == 0 && queue_[0].empty();
    for (int channel = 0; channel < format_.channels; ++channel) {
        std::vector<float>& samples = queue_[channel];
        if (gap > (is_first ? 0 : jitter)) samples.resize(samples.size() + gap);
        for (const float sample : samples_of(sound, channel)) {
            samples.push_back(std::isnan(sample) ? 0 : std::clamp(sample, -loudest, loudest));
        }
    }
}

Packets LiveSoundCoder::encode_queue() {
    constexpr int length = 1024;  // Of an AAC packet.
    Packets packets;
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
    return packets;
}

}  // namespace keyreel::media
