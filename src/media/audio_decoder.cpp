#include "media/audio_decoder.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>
#include <vector>

extern "C" {
#include <libavutil/opt.h>
}

namespace keyreel::media {
namespace {

/// Lossy codecs build on earlier packets: overlapping windows, MP3's reservoir, HE-AAC's headers.
constexpr Flicks pre_roll = flicks_per_second / 2;

/// Timestamps are rounded, and a recorder's jitter. Sound this close to its own is left unbroken.
/// Those of Vorbis are off by up to half a long block wherever the size of its blocks changes.
Flicks largest_jitter(const AVCodecContext& codec) {
    const int milliseconds = codec.codec_id == AV_CODEC_ID_VORBIS ? 60 : 20;
    return milliseconds * flicks_per_second / 1000;
}

bool has_same_shape(const AVFrame& a, const AVFrame& b) {
    return a.format == b.format && a.sample_rate == b.sample_rate &&
           av_channel_layout_compare(&a.ch_layout, &b.ch_layout) == 0;
}

/// For channels that name no loudspeakers: deals them out to the outputs in turn.
std::vector<double> even_mix(int inputs, int outputs) {
    const int inputs_per_output = (inputs + outputs - 1) / outputs;
    std::vector<double> weights(inputs * outputs);
    for (int input = 0; input < inputs; ++input) {
        weights[((input % outputs) * inputs) + input] = 1.0 / inputs_per_output;
    }
    return weights;
}

}  // namespace

FramePtr make_sound(SoundFormat format, int count) {
    FramePtr sound = make_frame();
    sound->format = AV_SAMPLE_FMT_FLTP;
    sound->sample_rate = format.rate;
    sound->nb_samples = count;
    av_channel_layout_default(&sound->ch_layout, format.channels);
    require_memory(av_frame_get_buffer(sound.get(), 0));
    return sound;
}

AudioDecoder::AudioDecoder(const Part& part, std::optional<int> track, const std::stop_token& stop,
                           std::optional<SoundFormat> format)
    : packets_(part, track, stop), wanted_(format) {
    const AVCodecParameters* parameters = packets_.parameters();
    if (parameters == nullptr) return;
    codec_ = make_codec(avcodec_find_decoder(parameters->codec_id), *parameters);
    codec_->pkt_timebase = flick;
    if (avcodec_open2(codec_.get(), nullptr, nullptr) >= 0) return;
    codec_.reset();
    note_damage({0, to_flicks(part.index.duration())});
}

void AudioDecoder::skip_to(Flicks time) {
    if (!codec_ || !packets_.skip_to(time - pre_roll)) return;
    avcodec_flush_buffers(codec_.get());
    decoded_until_.reset();
    last_sent_.reset();
}

FramePtr AudioDecoder::next() {
    while (FramePtr sound = decode()) {
        follow(*sound);
        const bool fits = sound->format == AV_SAMPLE_FMT_FLTP &&
                          sound->sample_rate == format_.rate &&
                          sound->ch_layout.nb_channels == format_.channels;
        if (!fits) sound = resample(*sound);
        if (!sound || sound->nb_samples <= 0) continue;
        sound->pts = position_;
        position_ += sound->nb_samples;
        return sound;
    }
    return nullptr;
}

FramePtr AudioDecoder::drain() {
    const int room = resampler_ ? swr_get_out_samples(resampler_.get(), 0) : 0;
    if (room <= 0) return nullptr;
    FramePtr rest = make_sound(format_, room);
    rest->nb_samples = swr_convert(resampler_.get(), rest->extended_data, room, nullptr, 0);
    rest->pts = position_;
    resampler_.reset();
    return rest->nb_samples > 0 ? std::move(rest) : nullptr;
}

FramePtr AudioDecoder::decode() {
    FramePtr sound = make_frame();
    while (codec_) {
        const int status = avcodec_receive_frame(codec_.get(), sound.get());
        if (status >= 0 && sound->sample_rate > 0) return sound;
        if (status == AVERROR(ENOMEM)) throw std::bad_alloc();
        if (status == AVERROR_EOF) break;
        bool failed = status != AVERROR(EAGAIN);
        if (!failed) {
            const AVPacket* packet = packets_.peek();
            if (packet != nullptr) note_sending(*packet);
            const int sent = avcodec_send_packet(codec_.get(), packet);
            if (sent == AVERROR_EOF) break;
            failed = sent < 0;
            packets_.pop();
        }
        if (failed && last_sent_) note_damage(*last_sent_);
    }
    return nullptr;
}

/// A gap alone is no damage: some recorders write no packets for a pause.
void AudioDecoder::note_sending(const AVPacket& packet) {
    if (last_sent_ && packets_.met_damage() &&
        packet.pts - last_sent_->end > largest_jitter(*codec_)) {
        note_damage({last_sent_->end, packet.pts});
    }
    last_sent_ = {packet.pts, packet.pts + std::max<Flicks>(packet.duration, 1)};
}

void AudioDecoder::note_damage(FlickRange range) {
    if (damage_.empty() || range.start < damage_.back().start ||
        range.start - damage_.back().end >= flicks_per_second) {
        damage_.push_back(range);
    }
    damage_.back().end = std::max(damage_.back().end, range.end);
}

/// Moves on by `sound`, from its own time if it doesn't go on from the sound before.
void AudioDecoder::follow(const AVFrame& sound) {
    Flicks start = decoded_until_.value_or(0);
    const Flicks stated = sound.pts != AV_NOPTS_VALUE ? sound.pts : start;
    if (!decoded_until_ || std::abs(stated - start) > largest_jitter(*codec_) ||
        !has_same_shape(sound, *shape_)) {
        start = stated;
        shape_->format = sound.format;
        shape_->sample_rate = sound.sample_rate;
        require_memory(av_channel_layout_copy(&shape_->ch_layout, &sound.ch_layout));
        format_ = wanted_.value_or(SoundFormat{sound.sample_rate, sound.ch_layout.nb_channels});
        position_ = av_rescale(start, format_.rate, flicks_per_second);
        resampler_.reset();
    }
    decoded_until_ = start + av_rescale(sound.nb_samples, flicks_per_second, sound.sample_rate);
}

bool AudioDecoder::open_resampler(const AVFrame& sound) {
    const int inputs = sound.ch_layout.nb_channels;
    AVChannelLayout mixed{};
    av_channel_layout_default(&mixed, format_.channels);
    SwrContext* made = nullptr;
    const int status = swr_alloc_set_opts2(
        &made, inputs == format_.channels ? &sound.ch_layout : &mixed, AV_SAMPLE_FMT_FLTP,
        format_.rate, &sound.ch_layout, static_cast<AVSampleFormat>(sound.format),
        sound.sample_rate, 0, nullptr);
    resampler_.reset(made);
    if (status < 0) return false;
    av_opt_set_double(made, "rematrix_maxval", 1, 0);  // So that a downmix cannot clip.
    if (swr_init(made) >= 0) return true;
    if (swr_set_matrix(made, even_mix(inputs, format_.channels).data(), inputs) >= 0 &&
        swr_init(made) >= 0) {
        return true;
    }
    resampler_.reset();
    return false;
}

FramePtr AudioDecoder::resample(const AVFrame& sound) {
    if (!resampler_ && !open_resampler(sound)) return nullptr;
    const int room = swr_get_out_samples(resampler_.get(), sound.nb_samples);
    if (room <= 0) return nullptr;
    FramePtr result = make_sound(format_, room);
    result->nb_samples = swr_convert(resampler_.get(), result->extended_data, room,
                                     sound.extended_data, sound.nb_samples);
    return result;
}

}  // namespace keyreel::media
