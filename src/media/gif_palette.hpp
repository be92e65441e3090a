#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "keyreel/image.hpp"

namespace keyreel::media {

/// Up to 255 colours that suit a picture; GIF keeps the last index for "unchanged".
class Palette {
public:
    using Colour = std::array<int, 3>;
    static constexpr std::size_t most_colours = 255;

    /// Splits the picture's colours into groups, always where that lowers the error most.
    explicit Palette(const Image& picture);

    [[nodiscard]] const std::vector<Colour>& colours() const { return colours_; }

    /// Whether it serves `picture` about as well as the one that it was made for. Keeping a
    /// palette spares flicker, and lets the file leave out what did not change.
    [[nodiscard]] bool suits(const Image& picture);

    /// Writes each pixel's index into rows `stride` apart. Dithers by a fixed pattern, so that
    /// what stands still does not shimmer.
    void map(const Image& picture, std::uint8_t* indices, std::ptrdiff_t stride);

private:
    [[nodiscard]] int nearest(Colour colour);
    [[nodiscard]] double error(const Image& picture);

    std::vector<Colour> colours_;
    std::vector<std::uint8_t> nearest_in_cell_;  ///< Filled as cells are asked for.
    double own_error_ = 0;
};

}  // namespace keyreel::media
