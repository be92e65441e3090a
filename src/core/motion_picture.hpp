#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace keyreel {

/// A frame reduced to the grid on which motion is sought, whatever its own shape. It lies as the
/// frame is coded, before rotation.
struct MotionPicture {
    static constexpr int width = 160;
    static constexpr int height = 90;
    static constexpr int cells = width * height;

    /// A value for each cell, in rows from the top.
    template <class Value>
    using Grid = std::array<Value, cells>;
    using Plane = Grid<std::uint8_t>;
    /// Y', Cb and Cr in full range.
    using Colours = std::array<Plane, 3>;

    Colours colours{};
    Plane detail{};  ///< Strength of the fine detail that averaging lost.
};

/// The cells in which motion counts: 255 for those, 0 for the others.
using MotionZone = MotionPicture::Plane;

}  // namespace keyreel
