#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "vision/vision.hpp"

// A Viola–Jones cascade, laid out for trying neighbouring windows side by side in a vector's lanes.

namespace keyreel::vision {

/// Of the square that a cascade looks at, in pixels.
inline constexpr int window_side = 24;

/// Where an integral image keeps its sums, if windows lie `step` (1 or 2) pixels apart. Columns a
/// step apart are neighbours in memory, so one load fetches the same corner of several windows.
struct SumLayout {
    /// Leaves each half of a row room for a whole vector after its last sum.
    static constexpr int stride = measured_side + 44;

    int step = 1;

    [[nodiscard]] constexpr int at(int x, int y) const {
        return (y * stride) + (step == 1 ? x : (x % 2 * (stride / 2)) + (x / 2));
    }

    /// Top left, bottom right, top right and bottom left.
    using Corners = std::array<std::int32_t, 4>;

    [[nodiscard]] constexpr Corners corners(int x, int y, int width, int height) const {
        return {at(x, y), at(x + width, y + height), at(x + width, y), at(x, y + height)};
    }
};

/// Votes by whether a weighted sum of two or three rectangles is below a threshold.
struct Stump {
    std::array<SumLayout::Corners, 3> rectangles{};
    std::array<float, 3> weights{};  ///< The last is zero if there are two.
    float threshold = 0;             ///< For a window whose contrast is one.
    float vote_below = 0;
    float vote_above = 0;
};

struct Stage {
    std::vector<Stump> stumps;
    float least_votes = 0;  ///< With fewer, a window is rejected.
};

struct Cascade {
    SumLayout layout;
    std::vector<Stage> stages;
};

/// A row of windows. The pointers are to the first one's top left corner in the integral images of
/// the pixels and of their squares. Those sums may wrap around.
struct WindowRow {
    const std::uint32_t* sums = nullptr;
    const std::uint32_t* squares = nullptr;
    int count = 0;
};

/// The windows that pass every stage, by their place in the row.
[[nodiscard]] std::vector<int> passing_windows(const Cascade& cascade, WindowRow row);

}  // namespace keyreel::vision
