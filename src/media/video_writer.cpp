#include "media/video_writer.hpp"

#include <algorithm>

#include "media/canvas.hpp"

namespace keyreel::media {
namespace {

/// Fixed, since x264's output depends on it.
constexpr int encoder_threads = 2;

/// FFmpeg's vector code reads past the last row, so the picture moves to a padded frame.
Frame to_frame(const Image& picture) {
    FramePtr rgb = make_frame(picture.width, picture.height, AV_PIX_FMT_RGB24);
    for (int y = 0; y < picture.height; ++y) {
        std::copy_n(picture.row(y), picture.stride(), rgb->data[0] + (y * rgb->linesize[0]));
    }
    return {.picture = std::move(rgb)};
}

}  // namespace

struct VideoWriter::State {
    State(const std::filesystem::path& file, int width, int height, TimeBase frame_length)
        : canvas(to_frame(Image(width, height))),
          encoder(canvas.make_encoder(file, {frame_length.num, frame_length.den}, frame_length,
                                      encoder_threads)),
          muxer(file, "mp4", encoder.format()) {}

    Canvas canvas;
    Encoder encoder;
    Muxer muxer;
    std::int64_t frames = 0;
};

VideoWriter::VideoWriter(const std::filesystem::path& file, int width, int height,
                         TimeBase frame_length)
    : state_(std::make_unique<State>(file, width, height, frame_length)) {}

VideoWriter::~VideoWriter() = default;

void VideoWriter::add(const Image& picture) {
    const FramePtr frame = state_->canvas.paint(to_frame(picture));
    frame->pts = state_->frames++;
    frame->duration = 1;
    state_->muxer.write(state_->encoder.encode(frame.get()));
}

void VideoWriter::finish() {
    state_->muxer.write(state_->encoder.encode(nullptr));
    state_->muxer.finish();
}

}  // namespace keyreel::media
