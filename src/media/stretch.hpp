#pragma once

#include "core/planes.hpp"
#include "media/frame.hpp"

namespace keyreel::media {

/// The whole frame, stretched to `size` whatever its shape.
[[nodiscard]] Planes stretch_to_planes(const Frame& frame, Size size);

}  // namespace keyreel::media
