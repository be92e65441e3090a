#pragma once

#include "core/video_index.hpp"
#include "keyreel/summary.hpp"

namespace keyreel {

/// The rate that the frames' own times show, as an editor would name it: 24000/1001, not the
/// 23.9761 that rounded timestamps give. `stated` (frames a second; 0 if unknown) is the header's,
/// which only decides between rates that fit equally.
[[nodiscard]] FrameRate measure_rate(const VideoIndex& index, double stated);

}  // namespace keyreel
