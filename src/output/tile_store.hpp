#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>

#include "keyreel/image.hpp"

namespace keyreel::output {

/// Keeps a small copy of each still until the storyboard is drawn, in bounded memory.
/// What comes out never depends on the order in which stills went in.
class TileStore {
public:
    /// Tiles that don't fit in memory become files in `scratch`, an existing folder.
    explicit TileStore(std::filesystem::path scratch) : scratch_(std::move(scratch)) {}

    /// Safe on several threads at once.
    void add(std::int64_t frame, Image still);

    /// Hands over a tile, once all are added. Tiles are larger when there are only a few.
    [[nodiscard]] Image take(std::int64_t frame);

private:
    void keep_tile(std::int64_t frame, const Image& still);
    [[nodiscard]] std::filesystem::path file_of(std::int64_t frame) const;

    std::filesystem::path scratch_;
    std::mutex mutex_;
    std::size_t count_ = 0;
    std::map<std::int64_t, Image> tiles_;
    std::map<std::int64_t, Image> stills_;  ///< Kept whole while they are few.
};

}  // namespace keyreel::output
