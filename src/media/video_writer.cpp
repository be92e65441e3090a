#include "media/video_writer.hpp"

#include <algorithm>
#include <cerrno>

#include "keyreel/error.hpp"
#include "media/ffmpeg.hpp"

namespace keyreel::media {
namespace {

void close_output(AVFormatContext* format) {
    avio_closep(&format->pb);
    avformat_free_context(format);
}

}  // namespace

struct VideoWriter::State {
    std::string name;
    std::unique_ptr<AVFormatContext, Free<close_output>> format;
    CodecPtr encoder;
    ScalerPtr scaler;
    FramePtr frame;
    PacketPtr packet = make_packet();

    void check(int status) const {
        if (status < 0) throw OutputError(name + ": " + error_text(status));
    }

    void open_encoder(int width, int height, TimeBase frame_length) {
        const AVCodec* codec = avcodec_find_encoder_by_name("libx264");
        if (codec == nullptr) check(AVERROR_ENCODER_NOT_FOUND);
        encoder.reset(allocated(avcodec_alloc_context3(codec)));
        encoder->width = width;
        encoder->height = height;
        encoder->time_base = {frame_length.num, frame_length.den};
        encoder->framerate = av_inv_q(encoder->time_base);
        encoder->pix_fmt = AV_PIX_FMT_YUV420P;
        encoder->color_range = AVCOL_RANGE_MPEG;
        encoder->colorspace = AVCOL_SPC_SMPTE170M;  // The matrix that swscale uses unless told.
        encoder->color_primaries = AVCOL_PRI_BT709;
        encoder->color_trc = AVCOL_TRC_IEC61966_2_1;
        encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
        encoder->thread_count = 2;  // Fixed, since x264's output depends on it.
        Dictionary options;
        options.set("preset", "superfast");
        options.set("crf", "19");
        check(avcodec_open2(encoder.get(), codec, options.address()));
    }

    void open_file() {
        const std::string address = "file:" + name;
        AVFormatContext* made = nullptr;
        check(avformat_alloc_output_context2(&made, nullptr, "mp4", address.c_str()));
        format.reset(made);
        AVStream* stream = allocated(avformat_new_stream(made, nullptr));
        stream->time_base = encoder->time_base;
        check(avcodec_parameters_from_context(stream->codecpar, encoder.get()));
        check(avio_open(&made->pb, address.c_str(), AVIO_FLAG_WRITE));
        Dictionary options;
        options.set("movflags", "+faststart");
        check(avformat_write_header(made, options.address()));
    }

    /// A null `picture` drains the encoder.
    void encode(const AVFrame* picture) const {
        check(avcodec_send_frame(encoder.get(), picture));
        for (;;) {
            const int status = avcodec_receive_packet(encoder.get(), packet.get());
            if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
            check(status);
            packet->duration = 1;
            av_packet_rescale_ts(packet.get(), encoder->time_base, format->streams[0]->time_base);
            check(av_interleaved_write_frame(format.get(), packet.get()));
        }
    }
};

VideoWriter::VideoWriter(const std::filesystem::path& file, int width, int height,
                         TimeBase frame_length)
    : state_(std::make_unique<State>()) {
    capture_log();
    state_->name = file;
    state_->open_encoder(width, height, frame_length);
    state_->open_file();
    state_->scaler.reset(
        allocated(sws_getContext(width, height, AV_PIX_FMT_RGB24, width, height, AV_PIX_FMT_YUV420P,
                                 SWS_BILINEAR, nullptr, nullptr, nullptr)));
    state_->frame = make_frame(width, height, AV_PIX_FMT_YUV420P);
    state_->frame->pts = 0;
}

VideoWriter::~VideoWriter() = default;

void VideoWriter::add(const Image& picture) {
    // FFmpeg's vector code reads past the last row, so the picture moves to a padded frame first.
    const FramePtr rgb = make_frame(picture.width, picture.height, AV_PIX_FMT_RGB24);
    for (int y = 0; y < picture.height; ++y) {
        std::copy_n(picture.row(y), picture.stride(), rgb->data[0] + (y * rgb->linesize[0]));
    }
    AVFrame* frame = state_->frame.get();
    require_memory(av_frame_make_writable(frame));
    state_->check(sws_scale(state_->scaler.get(), rgb->data, rgb->linesize, 0, picture.height,
                            frame->data, frame->linesize));
    state_->encode(frame);
    ++frame->pts;
}

void VideoWriter::finish() {
    state_->encode(nullptr);
    state_->check(av_write_trailer(state_->format.get()));
    state_->check(avio_closep(&state_->format->pb));
}

}  // namespace keyreel::media
