#include "output/drawing.hpp"

#include <algorithm>
#include <cmath>

namespace keyreel::output {
namespace {

constexpr int channels = Image::channels;

/// Weights sum to this, so that a weighted sum of bytes fits 16 bits and vectorises well.
constexpr int unit_weight = 256;

/// For each new row or column: `count` weights of the old ones from `first` on.
struct Taps {
    int count;
    std::vector<int> first;
    std::vector<std::uint16_t> weights;

    Taps(int from, int to) : count(std::min(from, (from / to) + (from % to == 0 ? 0 : 2))) {
        for (std::int64_t index = 0; index < to; ++index) {
            const int start = std::min<int>(index * from / to, from - count);
            first.push_back(start);
            // Rounding the running total keeps the sum exact.
            const auto weight_before = [&](std::int64_t edge) {
                const auto covered =
                    std::clamp<std::int64_t>((edge * to) - (index * from), 0, from);
                return ((covered * unit_weight) + (from / 2)) / from;
            };
            for (int tap = start; tap < start + count; ++tap) {
                weights.push_back(weight_before(tap + 1) - weight_before(tap));
            }
        }
    }
};

void blend(std::uint8_t* pixel, const std::uint8_t* colour, int ink) {
    for (int c = 0; c < channels; ++c) {
        pixel[c] = ((colour[c] * ink) + (pixel[c] * (255 - ink)) + 127) / 255;
    }
}

}  // namespace

Image filled_image(Size size, Colour colour) {
    Image image(size.width, size.height);
    for (int x = 0; x < size.width; ++x) std::ranges::copy(colour, image.row(0) + (x * channels));
    for (int y = 1; y < size.height; ++y) std::copy_n(image.row(0), image.stride(), image.row(y));
    return image;
}

Image resize(const Image& image, Size size) {
    if (size.width == image.width && size.height == image.height) return image;
    const Taps across(image.width, size.width);
    const Taps down(image.height, size.height);
    Image result(size.width, size.height);
    std::vector<std::uint16_t> line(image.stride());
    for (int y = 0; y < size.height; ++y) {
        std::ranges::fill(line, 0);
        for (int tap = 0; tap < down.count; ++tap) {
            const std::uint16_t weight = down.weights[(y * down.count) + tap];
            if (weight == 0) continue;
            const std::uint8_t* row = image.row(down.first[y] + tap);
            for (std::uint16_t& sum : line) sum += weight * *row++;
        }
        std::uint8_t* out = result.row(y);
        const std::uint16_t* weight = across.weights.data();
        for (const int first : across.first) {
            const std::uint16_t* in = &line[first * channels];
            std::array<unsigned, channels> sums{};
            for (int tap = 0; tap < across.count; ++tap, ++weight) {
                for (unsigned& sum : sums) sum += *weight * *in++;
            }
            constexpr unsigned whole = unit_weight * unit_weight;
            for (const unsigned sum : sums) *out++ = (sum + (whole / 2)) / whole;
        }
    }
    return result;
}

void paint(Image& canvas, const Mask& mask, int left, int top, Colour colour) {
    const int right = std::min(mask.size.width, canvas.width - left);
    const int bottom = std::min(mask.size.height, canvas.height - top);
    for (int y = std::max(0, -top); y < bottom; ++y) {
        for (int x = std::max(0, -left); x < right; ++x) {
            const int ink = mask.ink[(y * mask.size.width) + x];
            if (ink > 0) blend(canvas.row(top + y) + ((left + x) * channels), colour.data(), ink);
        }
    }
}

void paste_rounded(Image& canvas, const Image& picture, int left, int top, int radius) {
    radius = std::min({radius, picture.width / 2, picture.height / 2});
    const int first = std::max(0, -left);
    const int right = std::min(picture.width, canvas.width - left);
    const int bottom = std::min(picture.height, canvas.height - top);
    // How far the centre of a row or column lies inside a corner's square.
    const auto depth = [&](int at, int length) {
        return std::max(0.0, radius - 0.5 - std::min(at, length - 1 - at));
    };
    for (int y = std::max(0, -top); y < bottom && first < right; ++y) {
        std::uint8_t* out = canvas.row(top + y) + ((left + first) * channels);
        const std::uint8_t* in = picture.row(y) + (first * channels);
        const double down = depth(y, picture.height);
        if (down == 0) {
            std::copy_n(in, (right - first) * channels, out);
            continue;
        }
        for (int x = first; x < right; ++x, in += channels, out += channels) {
            const double across = depth(x, picture.width);
            const double cover = across == 0 ? 1 : radius + 0.5 - std::hypot(across, down);
            blend(out, in, static_cast<int>(255 * std::clamp(cover, 0.0, 1.0)));
        }
    }
}

}  // namespace keyreel::output
