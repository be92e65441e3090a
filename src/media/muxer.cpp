#include "media/muxer.hpp"

#include <utility>

#include "keyreel/error.hpp"

namespace keyreel::media {
namespace {

constexpr int picture_stream = 0;
constexpr int sound_stream = 1;

}  // namespace

void Muxer::Close::operator()(AVFormatContext* format) const {
    avio_closep(&format->pb);
    avformat_free_context(format);
}

Muxer::Muxer(const std::filesystem::path& file, const char* container, const StreamFormat& pictures,
             SoundTrack* sound)
    : Muxer(file, container, pictures, sound == nullptr ? StreamFormat{} : sound->format()) {
    sound_ = sound;
    if (sound_ != nullptr) next_sound_ = sound_->next();
}

Muxer::Muxer(const std::filesystem::path& file, const char* container, const StreamFormat& pictures,
             const StreamFormat& sound)
    : name_(file) {
    const std::string address = "file:" + name_;
    AVFormatContext* made = nullptr;
    check(avformat_alloc_output_context2(&made, nullptr, container, address.c_str()));
    format_.reset(made);
    made->flags |= AVFMT_FLAG_BITEXACT;                      // No random identifiers.
    made->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;  // Keeps Dolby Vision's and 360° tags.
    add_stream(pictures);
    if (sound.parameters) add_stream(sound);

    check(avio_open(&made->pb, address.c_str(), AVIO_FLAG_WRITE));
    Dictionary options;
    options.set("movflags", "+faststart");
    options.set("movie_timescale", "48000");  // Tracks end on this clock.
    check(avformat_write_header(made, options.address()));
}

void Muxer::add_stream(const StreamFormat& format) {
    AVStream* stream = allocated(avformat_new_stream(format_.get(), nullptr));
    AVCodecParameters& parameters = *stream->codecpar;
    require_memory(avcodec_parameters_copy(&parameters, format.parameters.get()));
    if (av_codec_get_id(format_->oformat->codec_tag, parameters.codec_tag) != parameters.codec_id) {
        parameters.codec_tag = 0;
    }
    stream->sample_aspect_ratio = parameters.sample_aspect_ratio;
    stream->avg_frame_rate = parameters.framerate;
    stream->time_base = format.base;
    bases_.push_back(format.base);
}

void Muxer::write(PacketPtr picture) {
    while (next_sound_ && av_compare_ts(next_sound_->dts, bases_[sound_stream], picture->dts,
                                        bases_[picture_stream]) <= 0) {
        write_next_sound();
    }
    check(write_to(picture_stream, *picture));
}

void Muxer::write(Packets pictures) {
    for (PacketPtr& picture : pictures) write(std::move(picture));
}

void Muxer::write_sound(AVPacket& sound) {
    const int status = write_to(sound_stream, sound);
    // A container that unwraps copied packets refuses damaged ones, which would not play anyway.
    if (status != AVERROR_INVALIDDATA && status != AVERROR_PATCHWELCOME) check(status);
}

void Muxer::write_next_sound() {
    write_sound(*next_sound_);
    next_sound_ = sound_->next();
}

int Muxer::write_to(int stream, AVPacket& packet) {
    packet.stream_index = stream;
    av_packet_rescale_ts(&packet, bases_[stream], format_->streams[stream]->time_base);
    return av_interleaved_write_frame(format_.get(), &packet);
}

void Muxer::finish() {
    while (next_sound_) write_next_sound();
    check(av_write_trailer(format_.get()));
    check(avio_closep(&format_->pb));
}

void Muxer::check(int status) const {
    if (status < 0) throw OutputError(name_ + ": " + error_text(status));
}

}  // namespace keyreel::media
