#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace keyreel {

/// A frame reduced by area averaging to a fixed size, whatever its own shape. It lies as the
/// frame is coded, before rotation. Full-range Y'CbCr, rows from the top; neutral chroma is 128.
struct Thumbnail {
    static constexpr int width = 64;
    static constexpr int height = 36;
    static constexpr int chroma_width = width / 2;
    static constexpr int chroma_height = height / 2;
    static constexpr std::size_t luma_cells = std::size_t{width} * height;
    static constexpr std::size_t chroma_cells = std::size_t{chroma_width} * chroma_height;

    std::array<std::uint8_t, luma_cells> luma{};
    std::array<std::uint8_t, chroma_cells> cb{};
    std::array<std::uint8_t, chroma_cells> cr{};

    friend bool operator==(const Thumbnail&, const Thumbnail&) = default;
};

}  // namespace keyreel
