#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "hevc/picture.hpp"

namespace keyreel::hevc {

/// Whether a picture's records keep the promises that hold whatever the stream was.
inline bool is_sound(const Picture& picture) {
    std::int64_t area = 0;
    std::int64_t bits = 0;
    for (const Ctu& ctu : picture.ctus) {
        area += ctu.area;
        bits += std::int64_t{ctu.mvd_bits} + ctu.other_bits;
        if (ctu.area == 0 && ctu != Ctu{}) return false;
        if (ctu.intra_parts + ctu.skipped_parts > ctu.parts() || ctu.qp < -12 || ctu.qp > 51 ||
            !std::isfinite(ctu.row_sad + ctu.column_sad + ctu.qp + ctu.quantiser_noise)) {
            return false;
        }
    }
    std::int64_t moving_area = 0;
    for (const Motion& motion : picture.motion) {
        moving_area += motion.area;
        if (motion.distance == 0) return false;
    }
    const bool whole = area > 0 && area == picture.width * picture.height;
    return bits == picture.slice_data_bits && moving_area <= area && picture.damaged != whole;
}

}  // namespace keyreel::hevc
