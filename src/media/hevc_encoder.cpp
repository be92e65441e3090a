#include "media/hevc_encoder.hpp"

#include <x265.h>

#include <array>
#include <mutex>
#include <stdexcept>
#include <string>
#include <utility>

#include "media/convert.hpp"
#include "media/orientation.hpp"

namespace keyreel::media {
namespace {

constexpr int ctu_side = 64;

/// On top of the preset `ultrafast`. Models are trained on what these give: a change needs a new
/// version of the model file and of the feature cache.
constexpr auto fixed_settings = std::to_array<std::pair<const char*, const char*>>({
    // All four depths, and vectors to a quarter of a pixel.
    {"ctu", "64"},
    {"min-cu-size", "8"},
    {"subme", "2"},
    // Every picture alike, whatever it shows.
    {"qp", "34"},
    {"ipratio", "1"},
    {"psy-rd", "0"},
    {"ref", "1"},
    {"bframes", "0"},
    {"keyint", "-1"},
    {"scenecut", "0"},
    // Each picture comes out of the call that takes it.
    {"rc-lookahead", "0"},
    {"frame-threads", "1"},
    {"pools", "none"},
    {"wpp", "0"},
    {"repeat-headers", "1"},
    {"info", "0"},
    {"fps", "25"},
    {"log-level", "none"},
});

void require(bool success, const char* step) {
    if (!success) throw std::logic_error(std::string("x265 failed at ") + step);
}

Size miniature_size(Size shape) {
    // The ratio 7:5 lies midway between 1:1 and 2:1.
    if (5 * shape.width > 7 * shape.height) return {4 * ctu_side, 2 * ctu_side};
    if (5 * shape.height > 7 * shape.width) return {2 * ctu_side, 4 * ctu_side};
    return {3 * ctu_side, 3 * ctu_side};
}

float ctu_error(const AVFrame& source, const x265_picture& decoded, int left, int top) {
    const auto* decoded_luma = static_cast<const std::uint8_t*>(decoded.planes[0]);
    int sum = 0;
    for (std::ptrdiff_t y = top; y < top + ctu_side; ++y) {
        const std::uint8_t* before = source.data[0] + (y * source.linesize[0]) + left;
        const std::uint8_t* after = decoded_luma + (y * decoded.stride[0]) + left;
        for (int x = 0; x < ctu_side; ++x) sum += (before[x] - after[x]) * (before[x] - after[x]);
    }
    return static_cast<float>(sum) / (ctu_side * ctu_side);
}

}  // namespace

Miniature make_miniature(const Frame& frame) {
    const Orientation orientation = orientation_of(*frame.picture);
    const Size size = orientation.turn(miniature_size(display_size(frame)));
    constexpr int same_on_every_machine = SWS_BITEXACT | SWS_ACCURATE_RND;
    return {{convert(*frame.picture, size, AV_PIX_FMT_YUV420P, SWS_AREA | same_on_every_machine),
             frame.number},
            size,
            orientation};
}

void HevcEncoder::Close::operator()(x265_param* settings) const { x265_param_free(settings); }
void HevcEncoder::Close::operator()(x265_encoder* encoder) const { x265_encoder_close(encoder); }

HevcEncoder::HevcEncoder(Size size) : settings_(allocated(x265_param_alloc())) {
    require(x265_param_default_preset(settings_.get(), "ultrafast", nullptr) == 0, "its preset");
    for (const auto& [name, value] : fixed_settings) {
        require(x265_param_parse(settings_.get(), name, value) == 0, name);
    }
    settings_->sourceWidth = size.width;
    settings_->sourceHeight = size.height;

    // Opening fills tables that all encoders share.
    static std::mutex opening;
    const std::scoped_lock lock(opening);
    encoder_.reset(allocated(x265_encoder_open(settings_.get())));
}

CodedMiniature HevcEncoder::encode(const Miniature& miniature) {
    const AVFrame& source = *miniature.frame.picture;
    x265_picture input;
    x265_picture_init(settings_.get(), &input);
    x265_picture decoded = input;
    input.pts = pictures_++;
    for (int plane = 0; plane < 3; ++plane) {
        input.planes[plane] = source.data[plane];
        input.stride[plane] = source.linesize[plane];
    }
    x265_nal* units = nullptr;
    std::uint32_t count = 0;
    require(x265_encoder_encode(encoder_.get(), &units, &count, &input, &decoded) == 1 && count > 0,
            "a picture");

    // The units lie one after the other.
    const x265_nal& last = units[count - 1];
    CodedMiniature coded{.bytes = {units->payload, last.payload + last.sizeBytes}};
    for (int top = 0; top < source.height; top += ctu_side) {
        for (int left = 0; left < source.width; left += ctu_side) {
            coded.errors.push_back(ctu_error(source, decoded, left, top));
        }
    }
    return coded;
}

}  // namespace keyreel::media
