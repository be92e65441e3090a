#pragma once

#include <cstdint>
#include <span>

#include "vision/vision.hpp"

namespace keyreel::vision {

/// `rgb` has three bytes for each of `grey`, which is not empty.
[[nodiscard]] Colours colours_of(std::span<const std::uint8_t> rgb,
                                 std::span<const std::uint8_t> grey);

}  // namespace keyreel::vision
