#include "output/storyboard.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace keyreel::output {
namespace {

constexpr std::size_t most_on_a_page = 60;

constexpr Colour background{18, 20, 25};
constexpr Colour bright{236, 238, 242};
constexpr Colour muted{150, 157, 170};

// In pixels.
constexpr int margin = 32;
constexpr int gap = 12;
constexpr int corner_radius = 6;
constexpr int title_size = 28;
constexpr int text_size = 16;
constexpr int details_top = margin + 38;
constexpr int grid_top = details_top + 42;
constexpr int caption_gap = 6;
constexpr int caption_height = 28;
constexpr int narrowest_cell = 96;
constexpr int narrowest_grid = 560;

std::size_t divide_up(std::size_t a, std::size_t b) { return (a + b - 1) / b; }

/// The fewest decimal places that tell neighbouring key frames apart.
int decimals_for(std::span<const Keyframe> keyframes) {
    int decimals = 0;
    const auto alike = [&](const Keyframe& a, const Keyframe& b) {
        return format_time(a.time, decimals) == format_time(b.time, decimals);
    };
    while (decimals < 3 && std::ranges::adjacent_find(keyframes, alike) != keyframes.end()) {
        ++decimals;
    }
    return decimals;
}

std::string details(const Source& source, std::size_t count, std::string_view noun,
                    std::size_t page, std::size_t pages) {
    std::string text =
        fmt::format("{}  ·  {} × {}  ·  {} {}{}",
                    format_time(source.duration, source.duration.seconds() < 10 ? 1 : 0),
                    source.width, source.height, count, noun, count == 1 ? "" : "s");
    if (pages > 1) text += fmt::format("  ·  page {} of {}", page + 1, pages);
    return text;
}

}  // namespace

int grid_columns(int count, Size cell) {
    constexpr double ideal_aspect = 1.7;
    constexpr int widest_grid = 2600;
    int best = 1;
    double least_cost = std::numeric_limits<double>::infinity();
    for (int columns = 1; columns <= count && columns * cell.width <= widest_grid; ++columns) {
        const int rows = static_cast<int>(divide_up(count, columns));
        const double aspect = 1.0 * columns * cell.width / (rows * cell.height);
        const double empty_share = 1 - (1.0 * count / (columns * rows));
        const double cost = std::abs(std::log(aspect / ideal_aspect)) + (3 * empty_share);
        if (cost < least_cost) {
            least_cost = cost;
            best = columns;
        }
    }
    return best;
}

Storyboard::Storyboard(std::string title, const std::filesystem::path& scratch, std::string noun)
    : title_(std::move(title)), noun_(std::move(noun)), tiles_(scratch) {
    fonts_loaded_ = std::async(std::launch::async, [this] {
        std::ignore = typesetter_.set(title_, title_size, narrowest_grid);
        std::ignore = typesetter_.set("0123456789:. key frames", text_size, narrowest_grid);
    });
}

std::size_t Storyboard::page_count(std::size_t keyframes) {
    return divide_up(keyframes, most_on_a_page);
}

Image Storyboard::draw(const Source& source, std::span<const Keyframe> keyframes,
                       std::size_t page) {
    // Pages are about equally full, in multiples of six so that rows tend to be whole.
    const std::size_t pages = page_count(keyframes.size());
    const std::size_t per_page = 6 * divide_up(keyframes.size(), 6 * pages);
    const auto rest = keyframes.subspan(page * per_page);
    const auto shown = rest.first(std::min(per_page, rest.size()));
    const int count = static_cast<int>(shown.size());

    std::vector<Image> tiles;
    Size slot{narrowest_cell, 0};
    for (const Keyframe& keyframe : shown) {
        const Image& tile = tiles.emplace_back(tiles_.take(keyframe.frame));
        slot = {std::max(slot.width, tile.width), std::max(slot.height, tile.height)};
    }
    const Size cell{slot.width + gap, slot.height + caption_height + gap};
    const int columns = grid_columns(pages > 1 ? static_cast<int>(per_page) : count, cell);
    const int rows = static_cast<int>(divide_up(count, columns));
    const int width = std::max(narrowest_grid, (columns * cell.width) - gap);
    Image canvas = filled_image(
        {width + (2 * margin), grid_top + (rows * cell.height) - (2 * gap) + margin}, background);

    if (fonts_loaded_.valid()) fonts_loaded_.get();
    paint(canvas, typesetter_.set(title_, title_size, width), margin, margin, bright);
    paint(canvas,
          typesetter_.set(details(source, keyframes.size(), noun_, page, pages), text_size, width),
          margin, details_top, muted);
    const int decimals = decimals_for(shown);
    for (int index = 0; index < count; ++index) {
        const Image& tile = tiles[index];
        const int left = margin + (index % columns * cell.width);
        const int bottom = grid_top + (index / columns * cell.height) + slot.height;
        paste_rounded(canvas, tile, left, bottom - tile.height, corner_radius);
        const auto stamp = format_time(shown[index].time, decimals);
        paint(canvas, typesetter_.set(stamp, text_size, cell.width), left + 1, bottom + caption_gap,
              muted);
    }
    return canvas;
}

}  // namespace keyreel::output
