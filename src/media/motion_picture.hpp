#pragma once

#include <span>

#include "core/motion_picture.hpp"
#include "keyreel/analysis.hpp"
#include "media/frame.hpp"

namespace keyreel::media {

[[nodiscard]] MotionPicture make_motion_picture(const Frame& frame);

/// The cells of `frame`'s motion picture whose middles lie in one of `regions`, or all if there
/// are none. A region has at least one cell, and is cut off at the picture's edge. Throws
/// OptionError, which names no file, if one lies wholly outside.
[[nodiscard]] MotionZone make_motion_zone(const Frame& frame, std::span<const Region> regions);

}  // namespace keyreel::media
