#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "keyreel/error.hpp"
#include "media/motion_picture.hpp"
#include "media/orientation.hpp"

namespace keyreel::media {
namespace {

struct CellSpan {
    int first;
    int end;
};

/// The cells, of `cells` along a side of `side` pixels, that cover `length` pixels from `from`.
CellSpan cells_along(double from, double length, int side, int cells, bool flipped) {
    const auto nearest = [&](double pixel) {
        return static_cast<int>(std::lround(std::clamp(pixel / side, 0.0, 1.0) * cells));
    };
    const int first = std::min(nearest(from), cells - 1);
    const int end = std::max(nearest(from + length), first + 1);
    return flipped ? CellSpan{cells - end, cells - first} : CellSpan{first, end};
}

}  // namespace

MotionZone make_motion_zone(const Frame& frame, std::span<const Region> regions) {
    const Size shown = display_size(frame);
    const Orientation turn = orientation_of(*frame.picture);
    const Size grid = turn.turn({MotionPicture::width, MotionPicture::height});
    MotionZone zone;
    zone.fill(regions.empty() ? 255 : 0);
    for (const auto [x, y, width, height] : regions) {
        if (x >= shown.width || y >= shown.height) {
            throw OptionError(
                fmt::format("the region {},{},{},{} lies outside the picture, which is {}x{}", x, y,
                            width, height, shown.width, shown.height));
        }
        CellSpan columns = cells_along(x, width, shown.width, grid.width, turn.flip_x);
        CellSpan rows = cells_along(y, height, shown.height, grid.height, turn.flip_y);
        if (turn.swap_axes) std::swap(columns, rows);
        for (int row = rows.first; row < rows.end; ++row) {
            std::fill_n(&zone[(row * MotionPicture::width) + columns.first],
                        columns.end - columns.first, 255);
        }
    }
    return zone;
}

}  // namespace keyreel::media
