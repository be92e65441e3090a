#include "segment/shot_pattern.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <numeric>

#include "segment/shot_measures.hpp"

namespace keyreel::segment {
namespace {

constexpr int luma_width = Thumbnail::width;
constexpr int luma_height = Thumbnail::height;
constexpr int block_width = 8;
constexpr int block_height = 6;

/// A displacement in cells.
struct Shift {
    int x = 0;
    int y = 0;
};

constexpr Shift camera_reach{16, 12};  // A quarter or a third of the picture, between two frames.
constexpr Shift object_reach{3, 2};    // Against the frame, or against the camera's motion.
constexpr int scroll_reach = 26;       // Straight up or down.

constexpr float distinct_colours = 20;  // The `difference` of two clearly unlike plain colours.

using Plane = std::array<float, Thumbnail::luma_cells>;

/// A weighted mean of each cell and those `gap` cells around it. Edge cells repeat.
template <int gap>
Plane blurred(const Plane& plane) {
    Plane result;
    std::array<float, luma_width + (2 * gap)> row{};
    for (int y = 0; y < luma_height; ++y) {
        const float* above = &plane[std::max(y - gap, 0) * luma_width];
        const float* below = &plane[std::min(y + gap, luma_height - 1) * luma_width];
        for (int x = 0; x < luma_width; ++x) {
            row[gap + x] = above[x] + (2 * plane[(y * luma_width) + x]) + below[x];
        }
        std::fill_n(row.begin(), gap, row[gap]);
        std::fill_n(row.rbegin(), gap, row[gap + luma_width - 1]);
        for (int x = 0; x < luma_width; ++x) {
            result[(y * luma_width) + x] = (row[x] + (2 * row[x + gap]) + row[x + (2 * gap)]) / 16;
        }
    }
    return result;
}

/// A picture's detail, scaled to the same strength everywhere, so that light hardly changes it.
/// It is zero where the picture is flat, and in a margin as wide as any search reaches.
class Pattern {
public:
    Pattern(const Thumbnail& picture, Area area) {
        Plane detail;
        std::ranges::copy(without_bars(picture, area).luma, detail.begin());
        // The first blur makes the pattern tolerate shifts by part of a cell.
        detail = blurred<1>(detail);
        const Plane surroundings = blurred<2>(detail);
        Plane strength;
        for (std::size_t i = 0; i < detail.size(); ++i) {
            detail[i] -= surroundings[i];
            strength[i] = std::abs(detail[i]);
        }
        strength = blurred<2>(strength);
        // Weaker detail is mostly noise. In levels; a dim picture has less of both.
        const float faintest_detail = std::clamp(tone_of(picture, area).contrast / 25, 0.25F, 1.0F);
        for (int y = area.top; y < area.bottom; ++y) {
            for (int x = area.left; x < area.right; ++x) {
                // A cell gives a quarter of its own strength, so the quotient is under 4.
                const int i = (y * luma_width) + x;
                const float quotient = detail[i] / (strength[i] + faintest_detail);
                cells_[offset(x, y)] = static_cast<std::int16_t>(quotient * (largest / 4.0F));
            }
        }
    }

    static constexpr int largest = 36;
    static constexpr Shift margin{camera_reach.x + object_reach.x, scroll_reach + object_reach.y};
    static constexpr int stride = luma_width + (2 * margin.x);

    [[nodiscard]] const std::int16_t* at(int x, int y) const { return &cells_[offset(x, y)]; }

private:
    static int offset(int x, int y) { return ((y + margin.y) * stride) + x + margin.x; }

    std::array<std::int16_t, stride*(luma_height + (2 * margin.y))> cells_{};
};

/// The correlation of `a` with `b` shifted, over every third row. It is a sum and no mean, since
/// chance alone often matches a small overlap well.
int correlation(const Pattern& a, const Pattern& b, Shift shift) {
    int sum = 0;
    for (int y = std::max(0, -shift.y); y < luma_height - std::max(0, shift.y); y += 3) {
        const std::int16_t* from = a.at(0, y);
        const std::int16_t* to = b.at(shift.x, y + shift.y);
        for (int x = 0; x < luma_width; ++x) {
            sum += from[x] * to[x];
        }
    }
    return sum;
}

/// The shift from `a` to `b` of the picture as a whole.
Shift camera_motion(const Pattern& a, const Pattern& b) {
    Shift best;
    int highest = 0;
    for (int y = -scroll_reach; y <= scroll_reach; ++y) {
        const int reach = std::abs(y) <= camera_reach.y ? camera_reach.x : 0;
        for (int x = -reach; x <= reach; ++x) {
            if (const int score = correlation(a, b, {x, y}); score > highest) {
                highest = score;
                best = {x, y};
            }
        }
    }
    return best;
}

/// The sum of squared differences between two blocks of patterns.
int block_error(const std::int16_t* a, const std::int16_t* b) {
    static_assert(block_height * 4 * Pattern::largest * Pattern::largest <= 0x7fff);
    std::array<std::int16_t, block_width> columns{};
#pragma GCC unroll 1  // Unrolled, this loop would not become a vector.
    for (int x = 0; x < block_width; ++x) {
        for (int y = 0; y < block_height; ++y) {
            const int error = a[(y * Pattern::stride) + x] - b[(y * Pattern::stride) + x];
            columns[x] += error * error;
        }
    }
    return std::accumulate(columns.begin(), columns.end(), 0);
}

int block_energy(const std::int16_t* block) {
    static constexpr std::array<std::int16_t, block_height * Pattern::stride> flat{};
    return block_error(block, flat.data());
}

/// The block of `b` most like `block`, near its own place (`x`, `y`) or where the camera took it.
const std::int16_t* best_match(const std::int16_t* block, const Pattern& b, int x, int y,
                               Shift camera) {
    const std::int16_t* best = nullptr;
    int least = std::numeric_limits<int>::max();
    for (const Shift centre : {Shift{}, camera}) {
        for (int dy = -object_reach.y; dy <= object_reach.y; ++dy) {
            for (int dx = -object_reach.x; dx <= object_reach.x; ++dx) {
                const std::int16_t* other = b.at(x + centre.x + dx, y + centre.y + dy);
                if (const int error = block_error(block, other); error < least) {
                    least = error;
                    best = other;
                }
            }
        }
    }
    return best;
}

}  // namespace

float pattern_mismatch(const Thumbnail& a, const Thumbnail& b) {
    const Area area = inside_bars(a, b);
    const Pattern from(a, area);
    const Pattern to(b, area);
    const Shift camera = camera_motion(from, to);
    // As if the pictures held a little more detail, which matches as far as their colours do.
    float energy = static_cast<float>(area.cells()) / 2;
    float error = energy * std::min(difference(a, b) / distinct_colours, 1.0F);
    for (int y = 0; y < luma_height; y += block_height) {
        for (int x = 0; x < luma_width; x += block_width) {
            const std::int16_t* block = from.at(x, y);
            const std::int16_t* match = best_match(block, to, x, y, camera);
            // What a pan or a scroll carries out of view says little.
            const bool in_view =
                area.contains(x + (block_width / 2) + camera.x, y + (block_height / 2) + camera.y);
            const float weight = in_view ? 1 : 0.25F;
            error += weight * block_error(block, match);
            energy += weight * (block_energy(block) + block_energy(match));
        }
    }
    return error / energy;
}

}  // namespace keyreel::segment
