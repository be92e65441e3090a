#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "core/motion_picture.hpp"

namespace keyreel::segment {

/// Cells of the foreground that hang together.
using Blob = std::span<const std::int16_t>;

/// Calls `visit` with each blob of the cells that `foreground` marks. It bridges gaps of one cell.
void for_each_blob(const MotionPicture::Plane& foreground, const std::function<void(Blob)>& visit);

enum class BlobKind : std::uint8_t {
    object,
    ghost,  ///< Where an object was: its outline is in the background, and not in the picture.
    light,  ///< Light or shade: it has no outline, or the background's pattern shows through.
    sway,   ///< The background, shifted a little.
};

/// What a blob is judged by. The picture is in the background's light.
struct BlobScene {
    const MotionPicture::Colours& picture;
    const MotionPicture::Colours& background;
    const MotionPicture::Plane& foreground;
    int least_step;  ///< Between neighbours, to be more than noise.
    bool light_is_steady;
};

[[nodiscard]] BlobKind kind_of(Blob blob, const BlobScene& scene);

/// How well a picture shows the object: more if that is larger, sharper, and clear of the edge.
[[nodiscard]] double merit_of(Blob blob, const MotionPicture::Plane& detail);

}  // namespace keyreel::segment
