#include "output/reconstruction_sheet.hpp"

#include <algorithm>

#include "output/typesetter.hpp"

namespace keyreel::output {
namespace {

/// With each pixel as a square of `zoom` by `zoom`.
Image zoomed_image(const Planes& planes, Size size, int zoom) {
    Image image(size.width * zoom, size.height * zoom);
    std::uint8_t* next = image.pixels.data();
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            for (int plane = 0; plane < Image::channels; ++plane) {
                *next++ = planes[(((plane * size.height) + (y / zoom)) * size.width) + (x / zoom)];
            }
        }
    }
    return image;
}

}  // namespace

Image draw_reconstructions(std::span<const Reconstruction> pairs, Size size) {
    constexpr int margin = 24;
    constexpr int gap = 4;
    constexpr int heading = 16;
    constexpr Colour paper{24, 24, 27};
    constexpr Colour ink{228, 228, 231};

    const int zoom = std::max(1, 320 / std::max(size.width, size.height));
    const Size tile{size.width * zoom, size.height * zoom};
    const Size cell{(2 * tile.width) + gap + margin, tile.height + gap};
    const int count = static_cast<int>(pairs.size());
    const int columns = std::min(count, 2);
    const int rows = (count + columns - 1) / columns;
    Image sheet =
        filled_image({margin + (columns * cell.width), (3 * margin) + (rows * cell.height)}, paper);

    Typesetter typesetter;
    for (int index = 0; index < count; ++index) {
        int left = margin + (index % columns * cell.width);
        const int top = (2 * margin) + (index / columns * cell.height);
        const auto place = [&](const Planes& planes, std::string_view title) {
            paste_rounded(sheet, zoomed_image(planes, size, zoom), left, top, 0);
            if (index < columns) {
                paint(sheet, typesetter.set(title, heading, tile.width), left, margin - gap, ink);
            }
            left += tile.width + gap;
        };
        place(pairs[index].original, "Original");
        place(pairs[index].rebuilt, "Reconstruction");
    }
    return sheet;
}

}  // namespace keyreel::output
