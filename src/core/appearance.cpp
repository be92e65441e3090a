#include "core/appearance.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>

namespace keyreel {
namespace {

constexpr int width = Thumbnail::chroma_width;
constexpr int height = Thumbnail::chroma_height;
constexpr std::size_t cells = Thumbnail::chroma_cells;

/// What 1 is stored as. The greatest squared distance, 18, then fits 32 bits.
constexpr float fixed_one = 4096;

/// A cell that differs by more levels than these has changed.
constexpr int luma_noise = 10;
constexpr int chroma_noise = 8;

using Plane = std::array<std::int16_t, cells>;

/// Luma at the size of the chroma, in quarter levels.
Plane halved_luma(const Thumbnail& picture) {
    Plane luma;
    for (int y = 0; y < height; ++y) {
        const std::uint8_t* top = &picture.luma[2 * y * Thumbnail::width];
        const std::uint8_t* bottom = top + Thumbnail::width;
        for (int x = 0; x < width; ++x) {
            luma[(y * width) + x] = static_cast<std::int16_t>(top[2 * x] + top[(2 * x) + 1] +
                                                              bottom[2 * x] + bottom[(2 * x) + 1]);
        }
    }
    return luma;
}

/// By BT.601, whatever the video's own matrix: only differences matter here.
std::array<Plane, 3> to_rgb(const Plane& luma, const Thumbnail& picture) {
    const auto level = [](int in_256ths) {
        return static_cast<std::int16_t>(std::clamp((in_256ths + 128) >> 8, 0, 255));
    };
    std::array<Plane, 3> rgb;
    for (std::size_t i = 0; i < cells; ++i) {
        const int y = luma[i] * 64;
        const int cb = picture.cb[i] - 128;
        const int cr = picture.cr[i] - 128;
        rgb[0][i] = level(y + (359 * cr));
        rgb[1][i] = level(y - (88 * cb) - (183 * cr));
        rgb[2][i] = level(y + (454 * cb));
    }
    return rgb;
}

float deviation(const Plane& plane) {
    const auto sum = std::reduce(plane.begin(), plane.end(), 0);
    const auto squares = std::inner_product(plane.begin(), plane.end(), plane.begin(), 0);
    const double mean = static_cast<double>(sum) / cells;
    return static_cast<float>(
        std::sqrt(std::max((static_cast<double>(squares) / cells) - (mean * mean), 0.0)));
}

// std::min and std::max take references, which makes these loops ten times slower when sanitized.
std::uint8_t lesser(std::uint8_t a, std::uint8_t b) { return a < b ? a : b; }
std::uint8_t greater(std::uint8_t a, std::uint8_t b) { return a > b ? a : b; }

std::uint8_t gap(std::uint8_t a, std::uint8_t b) { return greater(a, b) - lesser(a, b); }

/// How much brighter `b` is than `a` in most places, in 64ths. Light that changes by more than
/// a camera's exposure plausibly does is a change.
int exposure_gain(const Thumbnail& a, const Thumbnail& b) {
    constexpr std::size_t stride = 37;  // Spreads the probes over rows and columns.
    constexpr int dark = 16;
    std::array<int, Thumbnail::luma_cells / stride> gains{};
    for (std::size_t i = 0; i < gains.size(); ++i) {
        gains[i] =
            64 * std::max<int>(b.luma[i * stride], dark) / std::max<int>(a.luma[i * stride], dark);
    }
    constexpr std::size_t middle = gains.size() / 2;
    std::ranges::nth_element(gains, gains.begin() + middle);
    return std::clamp(gains[middle], 24, 170);
}

template <std::size_t count>
int count_gaps_over(const std::array<std::uint8_t, count>& a,
                    const std::array<std::uint8_t, count>& b, int limit) {
    std::uint16_t found = 0;
    for (std::size_t i = 0; i < count; ++i) found += gap(a[i], b[i]) > limit ? 1 : 0;
    return found;
}

}  // namespace

Appearance::Appearance(const Thumbnail& picture) {
    const Plane luma = halved_luma(picture);
    // A small thing on a plain ground hardly adds to the deviation.
    constexpr float least_deviation = 4.5F * 4;
    constexpr int least_thing = 40 * 4;
    const auto [darkest, brightest] = std::ranges::minmax(luma);
    blank_ = deviation(luma) < least_deviation && brightest - darkest < least_thing;

    constexpr int cell_width = width / 8;
    constexpr int cell_height = height / 6;
    constexpr int bins = 6;
    const auto rgb = to_rgb(luma, picture);
    std::array<int, layout_axes> sums{};
    std::array<int, bins * bins * bins> histogram{};
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const int cell = ((y / cell_height) * 8) + (x / cell_width);
            int bin = 0;
            for (int channel = 0; channel < 3; ++channel) {
                const int value = rgb[channel][(y * width) + x];
                sums[(cell * 3) + channel] += value;
                bin = (bin * bins) + (value * bins / 256);
            }
            ++histogram[bin];
        }
    }
    const auto rest = std::ranges::transform(sums, values_.begin(), [](int sum) {
        return static_cast<std::int16_t>(static_cast<float>(sum) *
                                         (fixed_one / 768 / (cell_width * cell_height)));
    });
    std::ranges::transform(histogram, rest.out, [](int count) {
        return static_cast<std::int16_t>(
            count == 0 ? 0 : fixed_one * std::sqrt(static_cast<float>(count) / cells));
    });
}

float Appearance::distance(const Appearance& other) const {
    std::int32_t sum = 0;
    for (std::size_t i = 0; i < values_.size(); ++i) {
        const auto step = static_cast<std::int16_t>(values_[i] - other.values_[i]);
        sum += step * step;
    }
    return std::sqrt(static_cast<float>(sum)) / fixed_one;
}

std::array<float, Appearance::axes> Appearance::coordinates() const {
    constexpr float mid_grey = 128.0F / 768;
    std::array<float, axes> point;
    for (std::size_t i = 0; i < axes; ++i) {
        point[i] = (static_cast<float>(values_[i]) / fixed_one) - (i < layout_axes ? mid_grey : 0);
    }
    return point;
}

CellMask changed_cells(const Thumbnail& a, const Thumbnail& b) {
    const auto gain = static_cast<std::uint16_t>(exposure_gain(a, b));
    CellMask mask;
    for (std::size_t i = 0; i < mask.size(); ++i) {
        const auto scaled = static_cast<std::uint16_t>(a.luma[i] * gain) >> 6;
        const auto exposed = static_cast<std::uint8_t>(std::min(scaled, 255));
        // Lamps and bars don't follow the exposure.
        mask[i] = lesser(gap(exposed, b.luma[i]), gap(a.luma[i], b.luma[i])) > luma_noise ? 1 : 0;
    }
    std::array<std::uint8_t, cells> recoloured{};
    for (std::size_t i = 0; i < cells; ++i) {
        recoloured[i] =
            greater(gap(a.cb[i], b.cb[i]), gap(a.cr[i], b.cr[i])) > chroma_noise ? 1 : 0;
    }
    for (int y = 0; y < Thumbnail::height; ++y) {
        for (int x = 0; x < width; ++x) {
            mask[(y * Thumbnail::width) + (2 * x)] |= recoloured[(y / 2 * width) + x];
            mask[(y * Thumbnail::width) + (2 * x) + 1] |= recoloured[(y / 2 * width) + x];
        }
    }
    return mask;
}

float share_of(const CellMask& mask) {
    std::uint16_t marked = 0;
    for (const std::uint8_t cell : mask) marked += cell;
    return static_cast<float>(marked) / Thumbnail::luma_cells;
}

float changed_share_beyond_scrolling(const Thumbnail& a, const Thumbnail& b) {
    constexpr int farthest = Thumbnail::height / 3;
    constexpr int row = Thumbnail::width;
    float least = changed_share(a, b);
    for (int shift = -farthest; shift < farthest; ++shift) {
        if (shift == -1 || shift == 0) continue;
        // A scroll ends between two rows of cells, so any value between theirs fits.
        const int first = std::max(-shift, 0) * row;
        const int end = (Thumbnail::height - std::max(shift + 1, 0)) * row;
        int changed = 0;
        for (int i = first; i < end; ++i) {
            const std::uint8_t upper = a.luma[i + (shift * row)];
            const std::uint8_t lower = a.luma[i + ((shift + 1) * row)];
            const auto fit =
                lesser(greater(b.luma[i], lesser(upper, lower)), greater(upper, lower));
            changed += gap(fit, b.luma[i]) > luma_noise ? 1 : 0;
        }
        // Of the rows that scrolled in, about as much is ink as on a page of text.
        const float scrolled_in = 0.15F * static_cast<float>(std::abs(shift)) / Thumbnail::height;
        least = std::min(
            least, scrolled_in + (static_cast<float>(changed) / static_cast<float>(end - first)));
    }
    return least;
}

bool same_picture(const Thumbnail& a, const Thumbnail& b) {
    constexpr int coding_noise = 4;
    constexpr int stray_cells = 2;
    const int luma = count_gaps_over(a.luma, b.luma, coding_noise);
    return luma <= stray_cells && luma + count_gaps_over(a.cb, b.cb, coding_noise) +
                                          count_gaps_over(a.cr, b.cr, coding_noise) <=
                                      stray_cells;
}

}  // namespace keyreel
