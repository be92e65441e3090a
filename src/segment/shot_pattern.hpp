#pragma once

#include "core/thumbnail.hpp"

namespace keyreel::segment {

/// How much of the detail in either picture is missing from the other, after allowing for motion
/// and for changes of light. It is near 0 for two views of a scene, 0.45 to 0.6 for unrelated
/// pictures, and up to 1 where only one has detail. Bars and flat parts have no say; two pictures
/// without any detail are compared by colour. Costs as much as several hundred `difference`s.
[[nodiscard]] float pattern_mismatch(const Thumbnail& a, const Thumbnail& b);

/// From this mismatch on, two pictures show different things.
inline constexpr float different_scenes = 0.36F;

}  // namespace keyreel::segment
