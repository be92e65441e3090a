#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace keyreel {

/// An upright sRGB picture whose size is known elsewhere: all of R, row by row, then G, then B.
using Planes = std::vector<std::uint8_t>;

inline constexpr std::size_t plane_count = 3;

}  // namespace keyreel
