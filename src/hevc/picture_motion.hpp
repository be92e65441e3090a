#pragma once

#include "hevc/motion_map.hpp"

namespace keyreel::hevc {

/// Fills in the motion of `picture`, its blocks if they are wanted, and `coded.field`. The fields
/// of its collocated pictures must be complete. `map` is only room to work in.
void derive_motion(const CodedPicture& coded, const PredictionUnits& found, bool with_blocks,
                   MotionMap& map, Picture& picture);

}  // namespace keyreel::hevc
