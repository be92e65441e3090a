#pragma once

#include <cstdint>

#include "core/video_index.hpp"

// What the packets' sizes and kinds tell about the pictures, without decoding. The principle is
// that a new picture has to be paid for in bits.

namespace keyreel::methods {

/// The end of the frames of `gop` that may hide a cut or a dissolve. Just past its first frame if
/// the sizes rule that out, and its end if they tell nothing.
[[nodiscard]] std::int64_t end_of_possible_changes(const VideoIndex& index, const Gop& gop);

/// The end of the frames of `gop` in which anything at all may move. `least_payload` is that of
/// the video's smallest picture.
[[nodiscard]] std::int64_t end_of_possible_motion(const VideoIndex& index, const Gop& gop,
                                                  std::int32_t least_payload);

/// Whether `frame` begins a GOP out of turn, which encoders do at a change of scene.
[[nodiscard]] bool starts_at_scene_change(const VideoIndex& index, std::int64_t frame);

}  // namespace keyreel::methods
