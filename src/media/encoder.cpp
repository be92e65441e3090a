#include "media/encoder.hpp"

#include <utility>

#include "keyreel/error.hpp"

namespace keyreel::media {

Encoder::Encoder(std::string file, const char* codec,
                 const std::function<void(AVCodecContext&, Dictionary&)>& configure)
    : file_(std::move(file)), name_(codec) {
    capture_log();
    const AVCodec* found = avcodec_find_encoder_by_name(codec);
    if (found == nullptr) check(AVERROR_ENCODER_NOT_FOUND);
    codec_.reset(allocated(avcodec_alloc_context3(found)));
    codec_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER | AV_CODEC_FLAG_FRAME_DURATION;
    Dictionary options;
    configure(*codec_, options);
    check(avcodec_open2(codec_.get(), found, options.address()));
}

StreamFormat Encoder::format() const {
    StreamFormat format{ParametersPtr(allocated(avcodec_parameters_alloc())), codec_->time_base};
    require_memory(avcodec_parameters_from_context(format.parameters.get(), codec_.get()));
    return format;
}

Packets Encoder::encode(const AVFrame* frame) {
    check(avcodec_send_frame(codec_.get(), frame));
    for (Packets packets;;) {
        PacketPtr packet = make_packet();
        const int status = avcodec_receive_packet(codec_.get(), packet.get());
        if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return packets;
        check(status);
        packets.push_back(std::move(packet));
    }
}

void Encoder::check(int status) const {
    if (status < 0) throw OutputError(file_ + ": " + name_ + " failed: " + error_text(status));
}

}  // namespace keyreel::media
