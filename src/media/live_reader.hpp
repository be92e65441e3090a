#pragma once

#include <memory>
#include <optional>

#include "media/live_packet.hpp"
#include "media/live_source.hpp"

namespace keyreel::media {

/// The video and sound of one connection to a live source, timed, from its first key frame on.
/// Its members throw LiveError and Cancelled.
class LiveReader {
public:
    /// Connects. `source` must outlive the reader.
    explicit LiveReader(const LiveSource& source);
    ~LiveReader();

    /// Waits for the next packet. Absent at the end of a pipe or a file; the end of anything else
    /// is an error.
    [[nodiscard]] std::optional<LivePacket> next();

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace keyreel::media
