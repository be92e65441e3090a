#include "media/gif_writer.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

#include "media/encoder.hpp"
#include "media/gif_palette.hpp"

namespace keyreel::media {
namespace {

constexpr int ticks_per_second = 100;

/// Browsers show a briefer picture for ten ticks.
constexpr std::int64_t shortest_picture = 2;

FramePtr to_indexed(const Image& picture, Palette& palette, bool is_first_palette) {
    FramePtr frame = make_frame(picture.width, picture.height, AV_PIX_FMT_PAL8);
    palette.map(picture, frame->data[0], frame->linesize[0]);
    const std::span entries(reinterpret_cast<std::uint32_t*>(frame->data[1]), AVPALETTE_COUNT);
    constexpr std::uint32_t opaque = 0xff000000;
    std::ranges::fill(entries, opaque);
    std::ranges::transform(palette.colours(), entries.begin(), [](Palette::Colour colour) {
        return opaque | (colour[0] << 16) | (colour[1] << 8) | colour[2];
    });
    // The transparent entry. The encoder takes a palette that equals the first to have held all
    // along, and would leave out pixels that only share their index with the picture before.
    entries.back() = is_first_palette ? 0 : 1;
    return frame;
}

}  // namespace

struct GifWriter::State {
    State(const std::filesystem::path& file, int width, int height)
        : encoder(file, "gif",
                  [&](AVCodecContext& codec, Dictionary& /*options*/) {
                      codec.width = width;
                      codec.height = height;
                      codec.pix_fmt = AV_PIX_FMT_PAL8;
                      codec.time_base = {1, ticks_per_second};
                  }),
          muxer(file, "gif", encoder.format()) {}

    Encoder encoder;
    Muxer muxer;
    std::optional<Palette> palette;
    int palettes_made = 0;
    double seconds = 0;
    std::int64_t written_until = 0;
};

GifWriter::GifWriter(const std::filesystem::path& file, int width, int height)
    : state_(std::make_unique<State>(file, width, height)) {}

GifWriter::~GifWriter() = default;

void GifWriter::add(const Image& picture, double seconds) {
    State& state = *state_;
    state.seconds += seconds;
    const std::int64_t ticks = std::llround(state.seconds * ticks_per_second) - state.written_until;
    if (ticks < shortest_picture && state.palette) return;

    if (!state.palette || !state.palette->suits(picture)) {
        state.palette.emplace(picture);
        ++state.palettes_made;
    }
    const FramePtr frame = to_indexed(picture, *state.palette, state.palettes_made == 1);
    frame->pts = state.written_until;
    frame->duration = std::max(ticks, shortest_picture);
    state.written_until += frame->duration;
    state.muxer.write(state.encoder.encode(frame.get()));
}

void GifWriter::finish() {
    state_->muxer.write(state_->encoder.encode(nullptr));
    state_->muxer.finish();
}

}  // namespace keyreel::media
