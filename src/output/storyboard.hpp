#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <future>
#include <span>
#include <string>

#include "keyreel/image.hpp"
#include "keyreel/summary.hpp"
#include "output/drawing.hpp"
#include "output/tile_store.hpp"
#include "output/typesetter.hpp"

namespace keyreel::output {

/// How many of `count` cells stand side by side on a page that is shaped like a screen and
/// has few gaps in its last row.
[[nodiscard]] int grid_columns(int count, Size cell);

/// Pages of key frames with their times, under a title.
class Storyboard {
public:
    /// `scratch` is an existing folder for temporary files. Fonts load in the background.
    /// `noun` says what each picture stands for.
    Storyboard(std::string title, const std::filesystem::path& scratch,
               std::string noun = "key frame");

    /// Safe on several threads at once.
    void add(std::int64_t frame, Image still) { tiles_.add(frame, std::move(still)); }

    [[nodiscard]] static std::size_t page_count(std::size_t keyframes);

    /// Draws a page, counted from zero, once. Every one of `keyframes` must have been added.
    [[nodiscard]] Image draw(const Source& source, std::span<const Keyframe> keyframes,
                             std::size_t page);

private:
    std::string title_;
    std::string noun_;
    TileStore tiles_;
    Typesetter typesetter_;
    std::future<void> fonts_loaded_;
};

}  // namespace keyreel::output
