#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace keyreel {

/// An upright sRGB picture with square pixels: rows from the top, R, G and B bytes, no padding.
struct Image {
    static constexpr int channels = 3;

    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> pixels;

    Image() = default;

    /// A black picture.
    Image(int columns, int rows)
        : width(columns), height(rows), pixels(stride() * static_cast<std::size_t>(rows)) {}

    /// Bytes from one row to the next.
    [[nodiscard]] std::size_t stride() const { return static_cast<std::size_t>(width) * channels; }

    [[nodiscard]] std::uint8_t* row(int y) { return pixels.data() + (stride() * y); }
    [[nodiscard]] const std::uint8_t* row(int y) const { return pixels.data() + (stride() * y); }
};

}  // namespace keyreel
