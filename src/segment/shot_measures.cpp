#include "segment/shot_measures.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <span>

namespace keyreel::segment {
namespace {

using Cells = std::span<const std::uint8_t>;

constexpr int brightest_bar = 24;      // Black is 16 where a file's range is mislabelled.
constexpr int narrowest_picture = 16;  // In cells. A portrait picture between bars has 20.

Cells row_of(const Thumbnail& picture, Area area, int y) {
    return Cells(picture.luma).subspan((y * Thumbnail::width) + area.left, area.right - area.left);
}

int sum_of_distances(Cells a, Cells b) {
    int sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        sum += std::abs(a[i] - b[i]);
    }
    return sum;
}

int sum_of_distances(Cells cells, std::uint8_t level) {
    int sum = 0;
    for (const std::uint8_t cell : cells) {
        sum += std::abs(cell - level);
    }
    return sum;
}

int sum_of_nearer_distances(Cells cells, Cells a, Cells b) {
    const auto distance = [](std::uint8_t p, std::uint8_t q) -> std::uint8_t {
        return std::max(p, q) - std::min(p, q);
    };
    int sum = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        sum += std::min(distance(cells[i], a[i]), distance(cells[i], b[i]));
    }
    return sum;
}

void mix_cells(Cells a, Cells b, float share, std::span<std::uint8_t> mixed) {
    const auto weight_b = static_cast<std::uint16_t>(share * 256);
    const auto weight_a = static_cast<std::uint16_t>(256 - weight_b);
    for (std::size_t i = 0; i < mixed.size(); ++i) {
        mixed[i] = static_cast<std::uint16_t>((a[i] * weight_a) + (b[i] * weight_b) + 128) >> 8;
    }
}

int earth_movers_work(Cells a, Cells b) {
    std::array<int, 256> surplus{};
    for (std::size_t i = 0; i < a.size(); ++i) {
        ++surplus[a[i]];
        --surplus[b[i]];
    }
    int carried = 0;
    int work = 0;
    for (const int cells : surplus) {
        carried += cells;
        work += std::abs(carried);
    }
    return work;
}

/// Cells to leave out at each end, given the brightest value of each row or column.
int bar_size(Cells peaks) {
    const int lines = static_cast<int>(peaks.size());
    int size = 0;
    while (std::max(peaks[size], peaks[lines - 1 - size]) <= brightest_bar) {
        if (lines - (2 * ++size) < narrowest_picture) {
            return 0;  // A dark picture, not a barred one.
        }
    }
    return size == 0 ? 0 : size + 1;  // The bar ends somewhere inside the next cell.
}

void paint_outside(std::span<std::uint8_t> plane, int width, Area area) {
    for (int y = area.top; y < area.bottom; ++y) {
        const std::span row = plane.subspan(y * width, width);
        std::ranges::fill(row.first(area.left), row[area.left]);
        std::ranges::fill(row.subspan(area.right), row[area.right - 1]);
    }
    for (int y = 0; y < std::ssize(plane) / width; ++y) {
        if (const int nearest = std::clamp(y, area.top, area.bottom - 1); nearest != y) {
            std::copy_n(&plane[nearest * width], width, &plane[y * width]);
        }
    }
}

float per_luma_cell(int sum) { return static_cast<float>(sum) / Thumbnail::luma_cells; }
float per_chroma_cell(int sum) { return static_cast<float>(sum) / (2 * Thumbnail::chroma_cells); }

}  // namespace

Area inside_bars(const Thumbnail& a, const Thumbnail& b) {
    std::array<std::uint8_t, Thumbnail::width> column_peaks{};
    std::array<std::uint8_t, Thumbnail::height> row_peaks{};
    for (int y = 0; y < Thumbnail::height; ++y) {
        std::uint8_t row_peak = 0;
        for (int x = 0; x < Thumbnail::width; ++x) {
            const int cell = (y * Thumbnail::width) + x;
            const std::uint8_t peak = std::max(a.luma[cell], b.luma[cell]);
            column_peaks[x] = std::max(column_peaks[x], peak);
            row_peak = std::max(row_peak, peak);
        }
        row_peaks[y] = row_peak;
    }
    const int side = bar_size(column_peaks);
    const int top = bar_size(row_peaks);
    return {side, top, Thumbnail::width - side, Thumbnail::height - top};
}

Thumbnail without_bars(Thumbnail picture, Area area) {
    paint_outside(picture.luma, Thumbnail::width, area);
    paint_outside(picture.cb, Thumbnail::chroma_width, area.halved());
    paint_outside(picture.cr, Thumbnail::chroma_width, area.halved());
    return picture;
}

Tone tone_of(const Thumbnail& picture, Area area) {
    const auto mean_distance_from = [&](std::uint8_t level) {
        int sum = 0;
        for (int y = area.top; y < area.bottom; ++y) {
            sum += sum_of_distances(row_of(picture, area, y), level);
        }
        return static_cast<float>(sum) / area.cells();
    };
    const float brightness = mean_distance_from(0);
    return {brightness, mean_distance_from(static_cast<std::uint8_t>(std::lround(brightness)))};
}

float saturation(const Thumbnail& picture) {
    constexpr std::uint8_t neutral = 128;
    return per_chroma_cell(sum_of_distances(picture.cb, neutral) +
                           sum_of_distances(picture.cr, neutral));
}

float detail_energy(const Thumbnail& picture, Area area) {
    int sum = 0;
    for (int y = area.top; y < area.bottom - 2; ++y) {
        const Cells row = row_of(picture, area, y);
        const Cells lower = row_of(picture, area, y + 2);
        for (std::size_t x = 0; x < row.size() - 2; ++x) {
            const auto across = static_cast<std::int16_t>(row[x + 2] - row[x]);
            const auto down = static_cast<std::int16_t>(lower[x] - row[x]);
            sum += (across * across) + (down * down);
        }
    }
    return static_cast<float>(sum) / area.cells();
}

float layout_likeness(const Thumbnail& a, const Thumbnail& b) {
    const Area area = inside_bars(a, b);
    const auto covariance = [area](const Thumbnail& p, const Thumbnail& q) {
        int sum_p = 0;
        int sum_q = 0;
        int products = 0;
        for (int y = area.top; y < area.bottom; ++y) {
            const Cells row_p = row_of(p, area, y);
            const Cells row_q = row_of(q, area, y);
            for (std::size_t x = 0; x < row_p.size(); ++x) {
                sum_p += row_p[x];
                sum_q += row_q[x];
                products += row_p[x] * row_q[x];
            }
        }
        const double cells = area.cells();
        return (products / cells) - ((sum_p / cells) * (sum_q / cells));
    };
    constexpr double noise = 1;
    const double spread = std::sqrt((covariance(a, a) + noise) * (covariance(b, b) + noise));
    return static_cast<float>(covariance(a, b) / spread);
}

Thumbnail mix(const Thumbnail& a, const Thumbnail& b, float share) {
    Thumbnail mixed;
    mix_cells(a.luma, b.luma, share, mixed.luma);
    mix_cells(a.cb, b.cb, share, mixed.cb);
    mix_cells(a.cr, b.cr, share, mixed.cr);
    return mixed;
}

float difference_from_either(const Thumbnail& picture, const Thumbnail& a, const Thumbnail& b) {
    return per_luma_cell(sum_of_nearer_distances(picture.luma, a.luma, b.luma)) +
           per_chroma_cell(sum_of_nearer_distances(picture.cb, a.cb, b.cb) +
                           sum_of_nearer_distances(picture.cr, a.cr, b.cr));
}

float difference(const Thumbnail& a, const Thumbnail& b) {
    return per_luma_cell(sum_of_distances(a.luma, b.luma)) + chroma_difference(a, b);
}

float chroma_difference(const Thumbnail& a, const Thumbnail& b) {
    return per_chroma_cell(sum_of_distances(a.cb, b.cb) + sum_of_distances(a.cr, b.cr));
}

float brightened_share(const Thumbnail& before, const Thumbnail& after) {
    const int moved = sum_of_distances(before.luma, after.luma);
    const int gained = sum_of_distances(after.luma, 0) - sum_of_distances(before.luma, 0);
    return static_cast<float>(moved + gained) / static_cast<float>(2 * std::max(moved, 1));
}

float palette_distance(const Thumbnail& a, const Thumbnail& b) {
    return per_luma_cell(earth_movers_work(a.luma, b.luma)) +
           per_chroma_cell(earth_movers_work(a.cb, b.cb) + earth_movers_work(a.cr, b.cr));
}

bool relit(const Thumbnail& a, const Thumbnail& b, float least_likeness) {
    return layout_likeness(a, b) > least_likeness &&
           palette_distance(a, b) > 0.85F * difference(a, b);
}

}  // namespace keyreel::segment
