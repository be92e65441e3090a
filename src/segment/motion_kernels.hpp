#pragma once

#include <cstdint>
#include <span>

#include "core/motion_picture.hpp"

// The loops over every cell and sample. A mask holds 255 for yes and 0 for no.

namespace keyreel::segment {

/// How far a cell's colour may be from another and still match it.
struct MatchRadius {
    const MotionPicture::Plane& luma;  ///< For each cell.
    std::uint8_t chroma;               ///< For the sum of the two differences.
};

/// ViBe's test: marks the cells of `picture` that match fewer than `needed` of their `samples`.
void mark_unmatched(const MotionPicture::Colours& picture,
                    std::span<const MotionPicture::Colours> samples, MatchRadius radius, int needed,
                    MotionPicture::Plane& mask);

/// Copies the cells that `mask` marks.
void copy_marked(const MotionPicture::Colours& from, const MotionPicture::Plane& mask,
                 MotionPicture::Colours& to);

}  // namespace keyreel::segment
