#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "core/thumbnail.hpp"
#include "keyreel/image.hpp"

struct AVFrame;

namespace keyreel::media {

struct Size {
    int width = 0;
    int height = 0;
};

/// A decoded picture. Copies share its pixels, and may be used on any thread.
struct Frame {
    std::shared_ptr<const AVFrame> picture;
    std::int64_t number = 0;
    bool damaged = false;  ///< Predicted from, or itself holding, data that was lost.

    /// The memory that holding it takes.
    [[nodiscard]] std::size_t bytes() const;

    /// A copy with pixels of its own. A decoder never frees a buffer once it has needed it, so
    /// a frame that is to be held for long should be a copy.
    [[nodiscard]] Frame detached() const;
};

/// What a glance at a frame tells.
struct Glance {
    Thumbnail thumbnail;
    float sharpness = 0;  ///< Strength of fine detail. Comparable between like pictures only.
};

[[nodiscard]] Thumbnail make_thumbnail(const Frame& frame);
[[nodiscard]] Glance glance_at(const Frame& frame);

/// The frame's size after pixel aspect and rotation.
[[nodiscard]] Size display_size(const Frame& frame);

/// The frame as it is meant to be seen: upright, deinterlaced, with square pixels, in sRGB.
/// `width` scales it, keeping its shape.
[[nodiscard]] Image make_still(const Frame& frame, std::optional<int> width = {});

}  // namespace keyreel::media
