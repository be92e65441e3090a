#pragma once

#include <functional>

#include "media/ffmpeg.hpp"
#include "media/skim_cut.hpp"

namespace keyreel::media {

/// Hands over, in decoding order and with the skim's times, the packets that show exactly the
/// cut's frames. Its pieces must lie on copy_cuts(). With `lead_in`, pictures that the source hides
/// before its first frame come too, at negative times; other hidden ones get the clip refused.
void copy_pictures(const Cut& cut, bool lead_in, const std::function<void(PacketPtr)>& write);

}  // namespace keyreel::media
