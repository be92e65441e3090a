#include "media/gif_palette.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace keyreel::media {
namespace {

using Colour = Palette::Colour;

/// Colours that agree in this many leading bits of each channel share a cell.
constexpr int cell_bits = 6;
constexpr int cell_count = 1 << (3 * cell_bits);
constexpr std::uint8_t not_known = Palette::most_colours;

int cell_of(Colour colour) {
    int cell = 0;
    for (const int value : colour) cell = (cell << cell_bits) | (value >> (8 - cell_bits));
    return cell;
}

Colour colour_at(const std::uint8_t* pixel) { return {pixel[0], pixel[1], pixel[2]}; }

int squared_distance(Colour a, Colour b) {
    int sum = 0;
    for (int c = 0; c < 3; ++c) sum += (a[c] - b[c]) * (a[c] - b[c]);
    return sum;
}

/// Some pixels, added up.
struct Sum {
    std::int64_t count = 0;
    std::array<std::int64_t, 3> total{};

    void add(const Sum& other, int sign = 1) {
        count += sign * other.count;
        for (int c = 0; c < 3; ++c) total[c] += sign * other.total[c];
    }

    [[nodiscard]] Colour mean() const {
        Colour colour;
        for (int c = 0; c < 3; ++c) colour[c] = static_cast<int>((total[c] + (count / 2)) / count);
        return colour;
    }

    /// By how much their mean lowers the pixels' squared error, against black.
    [[nodiscard]] double merit() const {
        double squares = 0;
        for (const double value : total) squares += value * value;
        return squares / static_cast<double>(count);
    }
};

/// The pixels in one cell.
struct Cell {
    Sum sum;
    Colour mean;
};

std::vector<Cell> occupied_cells(const Image& picture) {
    std::vector<int> place(cell_count, -1);
    std::vector<Cell> cells;
    for (std::size_t at = 0; at < picture.pixels.size(); at += Image::channels) {
        const Colour colour = colour_at(&picture.pixels[at]);
        int& own = place[cell_of(colour)];
        if (own < 0) {
            own = static_cast<int>(cells.size());
            cells.emplace_back();
        }
        cells[own].sum.add({1, {colour[0], colour[1], colour[2]}});
    }
    for (Cell& cell : cells) cell.mean = cell.sum.mean();
    return cells;
}

/// Cells that will share a colour, and the best way to part them.
struct Group {
    explicit Group(std::span<Cell> members) : cells(members) {
        std::array<std::array<Sum, 1 << cell_bits>, 3> slices{};
        for (const Cell& cell : cells) {
            sum.add(cell.sum);
            for (int c = 0; c < 3; ++c) slices[c][cell.mean[c] >> (8 - cell_bits)].add(cell.sum);
        }
        for (int c = 0; c < 3; ++c) {
            Sum below;
            Sum above = sum;
            for (int slice = 0; slice < std::ssize(slices[c]); ++slice) {
                below.add(slices[c][slice]);
                above.add(slices[c][slice], -1);
                if (below.count == 0 || above.count == 0) continue;
                const double lowered = below.merit() + above.merit() - sum.merit();
                if (lowered <= gain) continue;
                gain = lowered;
                channel = c;
                limit = (slice + 1) << (8 - cell_bits);
            }
        }
    }

    std::span<Cell> cells;
    Sum sum;
    double gain = 0;  ///< Of parting those under `limit` in `channel` from the rest.
    int channel = 0;
    int limit = 0;
};

}  // namespace

Palette::Palette(const Image& picture) : nearest_in_cell_(cell_count, not_known) {
    std::vector<Cell> cells = occupied_cells(picture);
    std::vector<Group> groups{Group(cells)};
    while (groups.size() < most_colours) {
        Group& best = *std::ranges::max_element(groups, {}, &Group::gain);
        if (best.gain == 0) break;
        const std::span<Cell> upper = std::ranges::partition(
            best.cells, [&](const Cell& cell) { return cell.mean[best.channel] < best.limit; });
        best = Group(best.cells.first(best.cells.size() - upper.size()));
        groups.emplace_back(upper);
    }
    for (const Group& group : groups) colours_.push_back(group.sum.mean());
    own_error_ = error(picture);
}

int Palette::nearest(Colour colour) {
    std::uint8_t& known = nearest_in_cell_[cell_of(colour)];
    if (known == not_known) {
        const auto best = std::ranges::min_element(
            colours_, {}, [&](Colour other) { return squared_distance(colour, other); });
        known = static_cast<std::uint8_t>(best - colours_.begin());
    }
    return known;
}

/// The root of the mean fourth power of the distances, by which a small new object counts.
double Palette::error(const Image& picture) {
    double sum = 0;
    for (std::size_t at = 0; at < picture.pixels.size(); at += Image::channels) {
        const Colour colour = colour_at(&picture.pixels[at]);
        const double squared = squared_distance(colour, colours_[nearest(colour)]);
        sum += squared * squared;
    }
    return std::sqrt(sum / picture.width / picture.height);
}

bool Palette::suits(const Image& picture) {
    constexpr double unseen = 8;
    return error(picture) <= (1.5 * own_error_) + unseen;
}

void Palette::map(const Image& picture, std::uint8_t* indices, std::ptrdiff_t stride) {
    constexpr std::array<std::array<int, 4>, 4> bayer{
        {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}}};
    for (int y = 0; y < picture.height; ++y) {
        for (int x = 0; x < picture.width; ++x) {
            // Mixes the nearest colour with the nearest on the pixel's other side, in the shares
            // that give the pixel's own. So a colour that the palette has stays flat.
            const Colour colour = colour_at(picture.row(y) + (x * Image::channels));
            const int first = nearest(colour);
            const Colour& near = colours_[first];
            Colour beyond;
            for (int c = 0; c < 3; ++c) {
                beyond[c] = std::clamp(colour[c] + (2 * (colour[c] - near[c])), 0, 255);
            }
            const int second = nearest(beyond);
            const Colour& far = colours_[second];
            int along = 0;
            for (int c = 0; c < 3; ++c) along += (colour[c] - near[c]) * (far[c] - near[c]);
            const bool takes_far =
                32 * along > ((2 * bayer[y % 4][x % 4]) + 1) * squared_distance(near, far);
            indices[(stride * y) + x] = static_cast<std::uint8_t>(takes_far ? second : first);
        }
    }
}

}  // namespace keyreel::media
