#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "media/video.hpp"
#include "output/drawing.hpp"

namespace keyreel::output {

/// The source's shape, shrunk so that no side is over `longest_side`.
[[nodiscard]] Size size_within(const Source& source, int longest_side);

/// Decodes ascending `frames` and hands them over in order, each with its place in `frames`. One
/// that is lost is passed over. All pictures have `size`: black pads a frame of another shape.
/// Throws InputError if all are lost.
void scan_pictures(media::Video& video, std::string_view stage,
                   std::span<const std::int32_t> frames, Size size,
                   const std::function<void(std::size_t place, const Image&)>& consume);

}  // namespace keyreel::output
