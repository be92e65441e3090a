#include <algorithm>
#include <cmath>
#include <cstring>

#include "keyreel/analysis.hpp"
#include "media/deinterlace.hpp"
#include "media/ffmpeg.hpp"
#include "media/frame.hpp"
#include "media/orientation.hpp"
#include "media/srgb.hpp"

namespace keyreel::media {
namespace {

int to_side(double pixels) {
    return static_cast<int>(std::lround(std::clamp<double>(pixels, 1, max_picture_side)));
}

Image orient(const AVFrame& rgb, Orientation orientation) {
    const Size size = orientation.turn({rgb.width, rgb.height});
    const auto [corner, step_x, step_y] = orientation.walk(rgb, 0, Image::channels, size);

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
