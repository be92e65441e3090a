#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "keyreel/features.hpp"
#include "keyreel/method.hpp"
#include "media/video.hpp"
#include "methods/onlooker.hpp"

// The multiview method's codes of a video.

namespace keyreel::methods {

/// A short, seeded fit on some of `frames`, which ascend and are not empty.
[[nodiscard]] Model fit_encoder(media::Video& video, std::span<const std::int32_t> frames);

/// Gets a frame's codes of R, G and B, joined.
using CodeSink = std::function<void(std::int64_t frame, std::span<const float> code)>;

/// Gives `sink` the undamaged ones of `frames`, in order, on the calling thread. It holds few codes
/// at a time. `encoder` is a multiview model. `see`, if given, gets a glance at each of those
/// frames a little earlier.
void encode_frames(media::Video& video, const Model& encoder, std::span<const std::int32_t> frames,
                   const CodeSink& sink, const Onlooker::See& see = {});

/// The latent set. Without `encoder` it fits one.
[[nodiscard]] Features measure_latent(media::Video& video, const std::optional<Model>& encoder);

}  // namespace keyreel::methods
