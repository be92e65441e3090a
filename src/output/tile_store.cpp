#include "output/tile_store.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "core/files.hpp"
#include "output/drawing.hpp"
#include "output/image_file.hpp"

namespace keyreel::output {
namespace {

constexpr std::size_t most_large_tiles = 4;
constexpr std::size_t most_tiles_in_memory = 120;

// Tiles of every shape get the area of a 16:9 picture of these widths.
constexpr double smallest_width = 256;
constexpr double usual_width = 320;
constexpr double large_width = 640;

Image make_tile(const Image& still, double nominal_width) {
    const double own_width = std::sqrt(16.0 / 9 * still.width * still.height);
    const double wanted = std::clamp(own_width, smallest_width, nominal_width);
    const double scale =
        std::min(wanted / own_width, 2 * wanted / std::max(still.width, still.height));
    const auto scaled = [&](int side) { return std::max<int>(1, std::lround(side * scale)); };
    return resize(still, {scaled(still.width), scaled(still.height)});
}

}  // namespace

void TileStore::add(std::int64_t frame, Image still) {
    std::unique_lock lock(mutex_);
    stills_[frame] = std::move(still);
    if (++count_ <= most_large_tiles) return;
    const auto stills = std::exchange(stills_, {});
    lock.unlock();
    for (const auto& [number, picture] : stills) keep_tile(number, picture);
}

void TileStore::keep_tile(std::int64_t frame, const Image& still) {
    Image tile = make_tile(still, usual_width);
    if (const std::scoped_lock lock(mutex_); tiles_.size() < most_tiles_in_memory) {
        tiles_[frame] = std::move(tile);
        return;
    }
    create_file(file_of(frame), encode_image(tile, ImageFormat::jpg));
}

Image TileStore::take(std::int64_t frame) {
    if (count_ <= most_large_tiles) return make_tile(stills_.at(frame), large_width);
    if (count_ <= most_tiles_in_memory) return std::move(tiles_.at(frame));
    // The tiles that happened to come first go through JPEG like the rest.
    const auto held = tiles_.extract(frame);
    return decode_jpeg(held ? encode_image(held.mapped(), ImageFormat::jpg)
                            : read_file(file_of(frame)));
}

std::filesystem::path TileStore::file_of(std::int64_t frame) const {
    return scratch_ / fmt::format("tile-{}.jpg", frame);
}

}  // namespace keyreel::output
