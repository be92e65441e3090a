#pragma once

#include <memory>
#include <stop_token>

#include "media/muxer.hpp"
#include "media/skim_cut.hpp"

namespace keyreel::media {

/// The cut's sound as it is coded. PCM is cut at the exact sample. Other sound is cut between
/// packets, which follow on at a join, and stays within half a packet of its pictures.
///
/// With `lead_in`, the packets that a decoder needs before the first sample come too, at negative
/// times, for a container that hides those. `cut` and `parameters` must outlive the result.
[[nodiscard]] std::unique_ptr<SoundTrack> copy_sound(const Cut& cut,
                                                     const AVCodecParameters& parameters,
                                                     bool lead_in, const std::stop_token& stop);

}  // namespace keyreel::media
