#include "segment/blend_change.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace keyreel::segment {
namespace {

using Planes = Change::Planes;

constexpr int chroma_width = Thumbnail::chroma_width;
constexpr int chroma_height = Thumbnail::chroma_height;
constexpr int patch_width = 8;
constexpr int patch_height = 6;
constexpr int patch_cells = patch_width * patch_height;
constexpr int largest_change = 4 * 255;

Planes planes_of(const Thumbnail& barred, Area area) {
    const Thumbnail picture = without_bars(barred, area);
    Planes planes;
    for (int y = 0; y < chroma_height; ++y) {
        const std::uint8_t* upper = &picture.luma[2 * y * Thumbnail::width];
        const std::uint8_t* lower = upper + Thumbnail::width;
        for (int x = 0; x < chroma_width; ++x) {
            planes[0][(y * chroma_width) + x] = static_cast<std::int16_t>(
                upper[2 * x] + upper[(2 * x) + 1] + lower[2 * x] + lower[(2 * x) + 1]);
        }
    }
    const auto in_quarters = [](std::uint8_t level) { return 4 * level; };
    std::ranges::transform(picture.cb, planes[1].begin(), in_quarters);
    std::ranges::transform(picture.cr, planes[2].begin(), in_quarters);
    return planes;
}

/// How a plane rises over two cells, to the right and downwards. Edge cells repeat.
struct Slopes {
    Change::Plane across;
    Change::Plane down;
};

Slopes slopes_between(const Change::Plane& from, const Change::Plane& to) {
    Change::Plane mean;
    std::ranges::transform(from, to, mean.begin(), [](int a, int b) { return (a + b) / 2; });
    Slopes slopes;
    for (int y = 0; y < chroma_height; ++y) {
        const std::int16_t* above = &mean[std::max(y - 1, 0) * chroma_width];
        const std::int16_t* below = &mean[std::min(y + 1, chroma_height - 1) * chroma_width];
        std::array<std::int16_t, chroma_width + 2> row{};
        std::copy_n(&mean[y * chroma_width], chroma_width, &row[1]);
        row.front() = row[1];
        row.back() = row[chroma_width];
        for (int x = 0; x < chroma_width; ++x) {
            slopes.across[(y * chroma_width) + x] = static_cast<std::int16_t>(row[x + 2] - row[x]);
            slopes.down[(y * chroma_width) + x] = static_cast<std::int16_t>(below[x] - above[x]);
        }
    }
    return slopes;
}

/// The sum of products, about their means, over the block whose first cell is `corner`.
float block_covariance(const Change::Plane& a, const Change::Plane& b, int corner) {
    int sum_a = 0;
    int sum_b = 0;
    int products = 0;
#pragma GCC unroll 1  // Unrolled, this loop would not become a vector.
    for (int x = corner; x < corner + patch_width; ++x) {
        for (int y = 0; y < patch_height; ++y) {
            sum_a += a[(y * chroma_width) + x];
            sum_b += b[(y * chroma_width) + x];
            products += a[(y * chroma_width) + x] * b[(y * chroma_width) + x];
        }
    }
    return products - (static_cast<float>(sum_a) * sum_b / patch_cells);
}

/// Takes from a block of `change` the one shift that explains most of it (Lucas and Kanade's fit).
void remove_motion(Planes& change, const std::array<Slopes, 3>& slopes, int corner) {
    // As if every block held slopes of about half a level a cell, so that flat ones stay put.
    constexpr float stiffness = patch_cells * 4 * 4 * 2;
    float xx = stiffness;
    float yy = stiffness;
    float xy = 0;
    float xt = 0;
    float yt = 0;
    for (std::size_t p = 0; p < change.size(); ++p) {
        xx += block_covariance(slopes[p].across, slopes[p].across, corner);
        yy += block_covariance(slopes[p].down, slopes[p].down, corner);
        xy += block_covariance(slopes[p].across, slopes[p].down, corner);
        xt += block_covariance(slopes[p].across, change[p], corner);
        yt += block_covariance(slopes[p].down, change[p], corner);
    }
    const float determinant = (xx * yy) - (xy * xy);
    const float across = ((yy * xt) - (xy * yt)) / determinant;
    const float down = ((xx * yt) - (xy * xt)) / determinant;
    for (std::size_t p = 0; p < change.size(); ++p) {
        for (int row = corner; row < corner + (patch_height * chroma_width); row += chroma_width) {
#pragma GCC unroll 1
            for (int i = row; i < row + patch_width; ++i) {
                const float moved = (across * slopes[p].across[i]) + (down * slopes[p].down[i]);
                // Rounds to nearest: the sum is positive, and a slow dissolve's steps are tiny.
                const int rest = static_cast<int>(change[p][i] - moved + 4096.5F) - 4096;
                change[p][i] =
                    static_cast<std::int16_t>(std::clamp(rest, -largest_change, largest_change));
            }
        }
    }
}

}  // namespace

Change::Change(const Planes& from, const Planes& to) {
    for (std::size_t p = 0; p < planes_.size(); ++p) {
        std::ranges::transform(to[p], from[p], planes_[p].begin(), std::minus{});
    }
}

Change Change::whole(const Thumbnail& from, const Thumbnail& to) {
    const Area area = inside_bars(from, to);
    return {planes_of(from, area), planes_of(to, area)};
}

Change Change::in_place(const Thumbnail& from, const Thumbnail& to) {
    const Area area = inside_bars(from, to);
    const Planes before = planes_of(from, area);
    const Planes after = planes_of(to, area);
    std::array<Slopes, 3> slopes;
    std::ranges::transform(before, after, slopes.begin(), slopes_between);
    Change change(before, after);
    for (int y = 0; y < chroma_height; y += patch_height) {
        for (int x = 0; x < chroma_width; x += patch_width) {
            remove_motion(change.planes_, slopes, (y * chroma_width) + x);
        }
    }
    return change;
}

Change Change::centred(Area area) const {
    const Area inside = area.halved();
    Change result;
    for (std::size_t p = 0; p < planes_.size(); ++p) {
        int sum = 0;
        for (int y = inside.top; y < inside.bottom; ++y) {
            const std::int16_t* row = &planes_[p][y * chroma_width];
            sum = std::accumulate(row + inside.left, row + inside.right, sum);
        }
        const int mean = static_cast<int>(static_cast<float>(sum) / inside.cells());
        for (int y = inside.top; y < inside.bottom; ++y) {
            for (int i = (y * chroma_width) + inside.left; i < (y * chroma_width) + inside.right;
                 ++i) {
                result.planes_[p][i] = static_cast<std::int16_t>(planes_[p][i] - mean);
            }
        }
    }
    // Between two plain colours the mean is all there is.
    constexpr float least_share = 0.002F;
    return result.along(result) > least_share * along(*this) ? result : *this;
}

float Change::along(const Change& direction) const {
    float sum = 0;
    for (std::size_t p = 0; p < planes_.size(); ++p) {
        sum += std::inner_product(planes_[p].begin(), planes_[p].end(),
                                  direction.planes_[p].begin(), 0);
    }
    return sum;
}

}  // namespace keyreel::segment
