#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "media/video.hpp"
#include "methods/onlooker.hpp"
#include "select/view.hpp"

namespace keyreel::methods {

/// A view, with its picture if it is at hand.
struct Look {
    select::View view;
    std::optional<media::Frame> picture;
};

/// Decodes `frames` exactly and passes on a view of each undamaged one, in order. The best
/// picture of each moment stays at hand, so that a key frame seldom needs decoding twice.
/// The onlooker shares the pass. If picks can only come from some ascending ranges, `favoured`
/// names them: each then has pictures at hand of its own, and views outside have less worth.
void look_at(media::Video& video, std::span<const std::int32_t> frames,
             const std::function<void(Look&&)>& on_look, const Onlooker& onlooker = {},
             std::span<const FrameRange> favoured = {});

}  // namespace keyreel::methods
