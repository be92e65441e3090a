#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "keyreel/image.hpp"

// Drawing on an Image. Whatever falls outside it is left out.

namespace keyreel::output {

using Colour = std::array<std::uint8_t, Image::channels>;

struct Size {
    int width = 0;
    int height = 0;
};

/// How much ink each pixel gets, 0 to 255; rows from the top.
struct Mask {
    Size size;
    std::vector<std::uint8_t> ink;
};

[[nodiscard]] Image filled_image(Size size, Colour colour);

/// Each pixel is the mean of the area of `image` that it covers.
[[nodiscard]] Image resize(const Image& image, Size size);

void paint(Image& canvas, const Mask& mask, int left, int top, Colour colour);

/// Copies `picture` with its corners rounded to `radius` pixels.
void paste_rounded(Image& canvas, const Image& picture, int left, int top, int radius);

}  // namespace keyreel::output
