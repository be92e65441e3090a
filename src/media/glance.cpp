#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "media/convert.hpp"
#include "media/frame.hpp"
#include "media/motion_picture.hpp"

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

    /// Row `y` in 8 bits. Deeper samples are narrowed into row `slot` of `scratch`.
    [[nodiscard]] const std::uint8_t* byte_row(int y, std::span<std::uint8_t> scratch,
                                               int slot) const {
        if constexpr (sizeof(Sample) == 1) {
            return row(y);
        } else {
            std::uint8_t* narrow = &scratch[slot * size.width];
            std::transform(row(y), row(y) + size.width, narrow, [bits = shift](Sample sample) {
                return static_cast<std::uint8_t>(sample >> bits);
            });
            return narrow;
        }
    }
};

/// The line that takes coded values to full range.
struct Levels {
    float from;
    float to;
    float gain;
};

namespace simd = hwy::HWY_NAMESPACE;
constexpr int chunk_size = 16;

/// Part of a cell's width: the bytes that `mask` keeps of the 16 from `left` on.
struct Chunk {
    std::array<std::uint8_t, chunk_size> mask{};
    int left = 0;
    float scale = 0;  ///< For a cell's last chunk, one over the cell's width.
};

/// No chunk reaches past `width`, which is at least 16 and at least `columns`.
std::vector<Chunk> chunks_for(int width, int columns) {
    std::vector<Chunk> chunks;
    for (int column = 0; column < columns; ++column) {
        const int left = column * width / columns;
        const int right = (column + 1) * width / columns;
        for (int from = left; from < right; from += chunk_size) {
            Chunk& chunk = chunks.emplace_back(Chunk{.left = std::min(from, width - chunk_size)});
            std::fill_n(chunk.mask.begin() + (from - chunk.left),
                        std::min(right - from, chunk_size), 0xff);
        }
        chunks.back().scale = 1.0F / static_cast<float>(right - left);
    }
    return chunks;
}

/// Averages `plane` into `cells`, which are `columns` to a row.
template <class Sample>
void reduce(const Plane<Sample>& plane, Levels levels, std::span<std::uint8_t> cells, int columns) {
    // Reading the picture is the whole cost, and this many rows give a cell's mean closely.
    constexpr int rows_per_cell = 6;
    const int rows = static_cast<int>(cells.size()) / columns;
    const auto [width, height] = plane.size;
    const std::vector<Chunk> chunks = chunks_for(width, columns);
    std::vector<std::uint8_t> narrowed(sizeof(Sample) == 1 ? 0 : rows_per_cell * width);
    const simd::Full128<std::uint8_t> bytes;
    const simd::Full128<std::uint64_t> sums;

    auto cell = cells.begin();
    for (int row = 0; row < rows; ++row) {
        const int top = row * height / rows;
        const int cell_height = ((row + 1) * height / rows) - top;
        const int count = std::min(cell_height, rows_per_cell);
        std::array<const std::uint8_t*, rows_per_cell> lines{};
        for (int i = 0; i < count; ++i) {
            const int y = top + (((2 * i) + 1) * cell_height / (2 * count));
            lines[i] = plane.byte_row(y, narrowed, i);
        }
        const float gain = levels.gain / static_cast<float>(count);
        const float offset = levels.to - (levels.from * levels.gain) + 0.5F;
        auto sum = simd::Zero(sums);
        for (const Chunk& chunk : chunks) {
            const auto mask = simd::LoadU(bytes, chunk.mask.data());
            for (int i = 0; i < count; ++i) {
                sum += simd::SumsOf8(simd::LoadU(bytes, lines[i] + chunk.left) & mask);
            }
            if (chunk.scale == 0) continue;
            const auto total = static_cast<float>(static_cast<int>(simd::ReduceSum(sums, sum)));
            *cell++ = static_cast<std::uint8_t>(
                std::clamp(static_cast<int>((total * chunk.scale * gain) + offset), 0, 255));
            sum = simd::Zero(sums);
        }
    }
}

/// Averages one component into `cells`, in full range.
template <class Sample>
void reduce(const AVFrame& frame, int component, std::span<std::uint8_t> cells, int columns) {
    const bool full = is_full_range(frame);
    const Levels luma{.from = full ? 0.0F : 16.0F, .to = 0, .gain = full ? 1 : 255.0F / 219};
    const Levels chroma{.from = 128, .to = 128, .gain = full ? 1 : 255.0F / 224};
    reduce(Plane<Sample>(frame, component), component == 0 ? luma : chroma, cells, columns);
}

template <class Sample>
Thumbnail reduce(const AVFrame& frame) {
    Thumbnail thumbnail;
    reduce<Sample>(frame, 0, thumbnail.luma, Thumbnail::width);
    reduce<Sample>(frame, 1, thumbnail.cb, Thumbnail::chroma_width);
    reduce<Sample>(frame, 2, thumbnail.cr, Thumbnail::chroma_width);
    return thumbnail;
}

/// A value for each square of four cells of a motion picture.
constexpr Size coarse_grid{MotionPicture::width / 2, MotionPicture::height / 2};
using CoarsePlane = std::array<std::uint8_t, MotionPicture::cells / 4>;

void spread(const CoarsePlane& coarse, MotionPicture::Plane& plane) {
    for (int y = 0; y < MotionPicture::height; ++y) {
        const std::uint8_t* from = &coarse[y / 2 * coarse_grid.width];
        std::uint8_t* to = &plane[y * MotionPicture::width];
        for (int x = 0; x < coarse_grid.width; ++x) to[2 * x] = to[(2 * x) + 1] = from[x];
    }
}

/// The steepest step across or down, along one row of each square. Blur lowers it.
template <class Sample>
CoarsePlane steepest_steps(const AVFrame& frame) {
    constexpr int step = 2;
    const Plane<Sample> luma(frame, 0);
    const int width = luma.size.width - step;
    std::vector<std::uint8_t> narrowed(2 * luma.size.width);
    std::vector<std::uint8_t> steps(width);
    const auto gap = [](std::uint8_t a, std::uint8_t b) -> std::uint8_t {
        return std::max(a, b) - std::min(a, b);
    };
    CoarsePlane steepest;
    auto* cell = steepest.data();
    for (int row = 0; row < coarse_grid.height; ++row) {
        const int y = ((2 * row) + 1) * (luma.size.height - step) / (2 * coarse_grid.height);
        const std::uint8_t* line = luma.byte_row(y, narrowed, 0);
        const std::uint8_t* below = luma.byte_row(y + step, narrowed, 1);
        std::uint8_t* out = steps.data();
        for (int x = 0; x < width; ++x) {
            out[x] = std::max(gap(line[x], line[x + step]), gap(line[x], below[x]));
        }
        for (int column = 0; column < coarse_grid.width; ++column) {
            *cell++ = *std::max_element(out + (column * width / coarse_grid.width),
                                        out + ((column + 1) * width / coarse_grid.width));
        }
    }
    return steepest;
}

template <class Sample>
MotionPicture reduce_for_motion(const AVFrame& frame) {
    MotionPicture picture;
    reduce<Sample>(frame, 0, picture.colours[0], MotionPicture::width);
    for (const int component : {1, 2}) {
        CoarsePlane chroma;
        reduce<Sample>(frame, component, chroma, coarse_grid.width);
        spread(chroma, picture.colours[component]);
    }
    spread(steepest_steps<Sample>(frame), picture.detail);
    return picture;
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

/// Calls `measure(Sample{}, picture)` with a planar picture at least twice as large as `grid`. One
/// that is not is first converted, to `scale` times the grid.
template <class Measure>
auto measure_planar(const AVFrame& frame, Measure measure,
                    Size grid = {Thumbnail::width, Thumbnail::height}, int scale = 6) {
    if (!is_planar_yuv(frame) || frame.width < 2 * grid.width || frame.height < 2 * grid.height) {
        const Size size{scale * grid.width, scale * grid.height};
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

MotionPicture make_motion_picture(const Frame& frame) {
    const auto measure = []<class Sample>(Sample, const AVFrame& picture) {
        return reduce_for_motion<Sample>(picture);
    };
    return measure_planar(*frame.picture, measure, {MotionPicture::width, MotionPicture::height},
                          2);
}

}  // namespace keyreel::media
