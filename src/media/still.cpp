#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "keyreel/analysis.hpp"
#include "media/deinterlace.hpp"
#include "media/ffmpeg.hpp"
#include "media/frame.hpp"
#include "media/srgb.hpp"

namespace keyreel::media {
namespace {

/// How a coded picture is turned to be shown: swap the axes first, then flip.
struct Orientation {
    bool swap_axes = false;
    bool flip_x = false;
    bool flip_y = false;

    [[nodiscard]] Size turn(Size size) const {
        return swap_axes ? Size{size.height, size.width} : size;
    }
};

/// The display matrix, to the nearest quarter turn.
Orientation orientation_of(const AVFrame& frame) {
    const AVFrameSideData* data = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
    std::array<std::int32_t, 9> m{};
    if (data == nullptr || data->size < sizeof m) return {};
    std::memcpy(m.data(), data->data, sizeof m);
    // It takes (x, y) to (m0 x + m3 y, m1 x + m4 y).
    if (std::llabs(m[1]) > std::llabs(m[0])) return {true, m[3] < 0, m[1] < 0};
    return {false, m[0] < 0, m[4] < 0};
}

int to_side(double pixels) {
    return static_cast<int>(std::lround(std::clamp<double>(pixels, 1, max_picture_side)));
}

Image orient(const AVFrame& rgb, Orientation orientation) {
    const Size size = orientation.turn({rgb.width, rgb.height});
    std::ptrdiff_t step_x = orientation.swap_axes ? rgb.linesize[0] : Image::channels;
    std::ptrdiff_t step_y = orientation.swap_axes ? Image::channels : rgb.linesize[0];
    const std::uint8_t* corner = rgb.data[0];
    if (orientation.flip_x) corner += std::exchange(step_x, -step_x) * (size.width - 1);
    if (orientation.flip_y) corner += std::exchange(step_y, -step_y) * (size.height - 1);

    Image image(size.width, size.height);
    for (int y = 0; y < size.height; ++y) {
        const std::uint8_t* from = corner + (step_y * y);
        if (step_x == Image::channels) {
            std::memcpy(image.row(y), from, image.stride());
            continue;
        }
        for (int x = 0; x < size.width; ++x) {
            std::memcpy(image.row(y) + (x * Image::channels), from + (step_x * x), Image::channels);
        }
    }
    return image;
}

}  // namespace

std::size_t Frame::bytes() const {
    std::size_t total = 0;
    for (const AVBufferRef* buffer : picture->buf) total += buffer == nullptr ? 0 : buffer->size;
    return total;
}

Frame Frame::detached() const {
    FramePtr copy =
        make_frame(picture->width, picture->height, static_cast<AVPixelFormat>(picture->format));
    require_memory(av_frame_copy(copy.get(), picture.get()));
    require_memory(av_frame_copy_props(copy.get(), picture.get()));
    return {std::move(copy), number, damaged};
}

Size display_size(const Frame& frame) {
    const AVFrame& picture = *frame.picture;
    const AVRational aspect = picture.sample_aspect_ratio;
    const double stretch = aspect.num > 0 && aspect.den > 0 ? av_q2d(aspect) : 1;
    return orientation_of(picture).turn({to_side(picture.width * stretch), picture.height});
}

Image make_still(const Frame& frame, std::optional<int> width) {
    Size size = display_size(frame);
    if (width) size = {*width, to_side(static_cast<double>(size.height) * *width / size.width)};

    const AVFrame& picture = *frame.picture;
    const bool interlaced = (picture.flags & AV_FRAME_FLAG_INTERLACED) != 0;
    const FramePtr progressive = interlaced ? deinterlace(picture) : nullptr;
    const Orientation orientation = orientation_of(picture);
    return orient(*to_srgb(interlaced ? *progressive : picture, orientation.turn(size)),
                  orientation);
}

}  // namespace keyreel::media
