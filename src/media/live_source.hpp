#pragma once

#include <cstdint>
#include <filesystem>
#include <stop_token>
#include <string>

#include "keyreel/error.hpp"
#include "media/live_address.hpp"

namespace keyreel::media {

/// A live stream, and how to read it.
struct LiveSource {
    LiveAddress address;
    double timeout = 0;  ///< Seconds without video after which a connection counts as lost.
    bool allow_playlists = false;
    std::filesystem::path ca_file;  ///< Empty: the system's authorities.
    std::stop_token stop;
};

/// A connection failed or ended. The message is the bare cause.
class LiveError : public Error {
public:
    enum class Kind : std::uint8_t {
        passing,  ///< Another try may well work.
        login,    ///< The server refused the name or password.
        lasting,  ///< The address is most likely wrong.
    };

    LiveError(Kind of_kind, const std::string& cause) : Error(cause), kind(of_kind) {}

    Kind kind;
};

}  // namespace keyreel::media
