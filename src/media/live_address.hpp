#pragma once

#include <cstdint>
#include <string>

namespace keyreel::media {

/// Where a live stream comes from.
struct LiveAddress {
    enum class Kind : std::uint8_t { rtsp, http, pipe };

    /// `input` is a URL, a path, or "-" for standard input. `password` fills in one that a URL
    /// leaves out. Throws OptionError, which quotes no secret.
    LiveAddress(const std::string& input, const std::string& password);

    Kind kind = Kind::pipe;
    std::string secret;  ///< What to open. Never shown.

    /// Cameras take their passwords under any name, so this has no login and, of the parameters,
    /// only those that are known to choose a picture.
    std::string shown;
};

}  // namespace keyreel::media
