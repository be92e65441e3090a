#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "core/planes.hpp"
#include "learn/encoder_views.hpp"
#include "media/video.hpp"
#include "methods/onlooker.hpp"

// The pictures that the autoencoder learns from and encodes. Lists of frames ascend.

namespace keyreel::methods {

/// Gives `take` the undamaged ones of `frames`, stretched to `size`: in order, on this thread.
/// `see`, if given, gets a glance at each just before.
void read_planes(media::Video& video, std::span<const std::int32_t> frames, media::Size size,
                 std::string_view stage,
                 const std::function<void(std::int64_t frame, Planes&&)>& take,
                 const Onlooker::See& see = {});

/// The frames of the selection in which something moves, or all if nothing does.
[[nodiscard]] std::vector<std::int32_t> frames_to_learn_from(media::Video& video);

/// From 1 to `most` moving pictures, evenly spread over `frames`, which are not empty, and up to an
/// eighth as many idle ones from the gaps between those. Throws InputError if none can be decoded.
[[nodiscard]] learn::EncoderPictures sample_planes(media::Video& video,
                                                   std::span<const std::int32_t> frames,
                                                   std::size_t most, media::Size size);

}  // namespace keyreel::methods
