#pragma once

#include <filesystem>
#include <memory>
#include <stop_token>

#include "media/muxer.hpp"
#include "media/skim_cut.hpp"

namespace keyreel::media {

/// The cut's sound as AAC, to the sample, with a short fade wherever it breaks. It is coded a few
/// seconds ahead on another thread. Null if no piece has sound that can be decoded.
/// `cut` must outlive the result. Messages name `file`.
[[nodiscard]] std::unique_ptr<SoundTrack> encode_sound(const Cut& cut,
                                                       const std::filesystem::path& file,
                                                       const std::stop_token& stop);

}  // namespace keyreel::media
