#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include "media/convert.hpp"
#include "media/frame.hpp"

namespace keyreel::media {
namespace {

/// One component of a planar picture.
template <class Sample>
struct Plane {
    const std::uint8_t* data;
    std::ptrdiff_t stride;
    Size size;
    int shift;  ///< Brings a sample down to 8 bits.

    Plane(const AVFrame& frame, int component)
        : data(frame.data[component]),
          stride(frame.linesize[component]),
          size(plane_size(frame, component)),
          shift(bit_depth(frame) - 8) {}

    [[nodiscard]] const Sample* row(int y) const {
        return reinterpret_cast<const Sample*>(data + (stride * y));
    }
    [[nodiscard]] std::uint8_t to_byte(Sample sample) const {
        if constexpr (sizeof(Sample) == 1) return sample;
        return static_cast<std::uint8_t>(sample >> shift);
    }
};

/// The line that takes coded values to full range.
struct Levels {
    float from;
    float to;
    float gain;
};

/// Averages `plane` into `cells`, which are `columns` to a row.
template <class Sample>
void reduce(const Plane<Sample>& plane, Levels levels, std::span<std::uint8_t> cells, int columns) {
    // Reading the picture is the whole cost, and this many rows give a cell's mean closely.
    constexpr int rows_per_cell = 6;
    const int rows = static_cast<int>(cells.size()) / columns;
    const auto [width, height] = plane.size;
    std::vector<std::uint16_t> sums(width);
    for (int row = 0; row < rows; ++row) {
        const int top = row * height / rows;
        const int cell_height = ((row + 1) * height / rows) - top;
        const int count = std::min(cell_height, rows_per_cell);
        std::ranges::fill(sums, 0);
        for (int i = 0; i < count; ++i) {
            const Sample* line = plane.row(top + (((2 * i) + 1) * cell_height / (2 * count)));
            for (int x = 0; x < width; ++x) sums[x] += plane.to_byte(line[x]);
        }
        for (int column = 0, left = 0; column < columns; ++column) {
            const int right = (column + 1) * width / columns;
            const int sum = std::reduce(sums.begin() + left, sums.begin() + right, 0);
            const float mean = static_cast<float>(sum) / static_cast<float>((right - left) * count);
            const float value = ((mean - levels.from) * levels.gain) + levels.to;
            cells[(row * columns) + column] =
                static_cast<std::uint8_t>(std::clamp(value + 0.5F, 0.0F, 255.0F));
            left = right;
        }
    }
}

template <class Sample>
Thumbnail reduce(const AVFrame& frame) {
    const bool full = is_full_range(frame);
    const Levels luma{.from = full ? 0.0F : 16.0F, .to = 0, .gain = full ? 1 : 255.0F / 219};
    const Levels chroma{.from = 128, .to = 128, .gain = full ? 1 : 255.0F / 224};
    Thumbnail thumbnail;
    reduce(Plane<Sample>(frame, 0), luma, thumbnail.luma, Thumbnail::width);
    reduce(Plane<Sample>(frame, 1), chroma, thumbnail.cb, Thumbnail::chroma_width);
    reduce(Plane<Sample>(frame, 2), chroma, thumbnail.cr, Thumbnail::chroma_width);
    return thumbnail;
}

/// Root mean square of the steps across and down, along some rows. Blur in either direction
/// lowers it, since the two are joined by their geometric mean. Steps are two pixels long, so
/// that interlacing doesn't pass for detail.
template <class Sample>
float sharpness(const AVFrame& frame) {
    constexpr int rows = 32;
    constexpr int step = 2;
    const Plane<Sample> luma(frame, 0);
    const int width = luma.size.width - step;
    double across = 0;
    double down = 0;
    for (int row = 0; row < rows; ++row) {
        const int y = ((2 * row) + 1) * (luma.size.height - step) / (2 * rows);
        const Sample* line = luma.row(y);
        const Sample* below = luma.row(y + step);
        std::int32_t row_across = 0;
        std::int32_t row_down = 0;
        for (int x = 0; x < width; ++x) {
            const auto dx =
                static_cast<std::int16_t>(luma.to_byte(line[x + step]) - luma.to_byte(line[x]));
            const auto dy =
                static_cast<std::int16_t>(luma.to_byte(below[x]) - luma.to_byte(line[x]));
            row_across += dx * dx;
            row_down += dy * dy;
        }
        across += row_across;
        down += row_down;
    }
    const double count = double{rows} * width;
    return static_cast<float>(std::pow((1 + (across / count)) * (1 + (down / count)), 0.25));
}

/// Calls `measure(Sample{}, picture)` with a planar picture no smaller than a thumbnail.
template <class Measure>
auto measure_planar(const AVFrame& frame, Measure measure) {
    if (!is_planar_yuv(frame) || frame.width < 2 * Thumbnail::width ||
        frame.height < 2 * Thumbnail::height) {
        const Size size{6 * Thumbnail::width, 6 * Thumbnail::height};
        return measure(std::uint8_t{}, *convert(frame, size, AV_PIX_FMT_YUV420P, SWS_AREA));
    }
    return bit_depth(frame) > 8 ? measure(std::uint16_t{}, frame) : measure(std::uint8_t{}, frame);
}

}  // namespace

Thumbnail make_thumbnail(const Frame& frame) {
    return measure_planar(*frame.picture, []<class Sample>(Sample, const AVFrame& picture) {
        return reduce<Sample>(picture);
    });
}

Glance glance_at(const Frame& frame) {
    return measure_planar(*frame.picture, []<class Sample>(Sample, const AVFrame& picture) {
        return Glance{reduce<Sample>(picture), sharpness<Sample>(picture)};
    });
}

}  // namespace keyreel::media
