#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <mutex>
#include <stop_token>
#include <string>
#include <variant>

#include "keyreel/watch.hpp"
#include "media/live_packet.hpp"

namespace keyreel::live {

/// Nothing more will come. `cause` is empty if the source came to its end.
struct EndOfStream {
    std::string cause;
};

/// Nothing came in the time allowed, or a stop was requested.
struct Silence {};

using Arrival = std::variant<Silence, media::LivePacket, Notice::Disconnected, EndOfStream>;

/// What has come from a source and waits to be looked at. It is bounded: a source that is faster
/// than its consumer waits. One thread pushes, and another pops.
class Backlog {
public:
    explicit Backlog(bool surely_live) : surely_live_(surely_live) {}

    /// Waits for room. Throws Cancelled.
    void push(Arrival arrival, const std::stop_token& stop);

    [[nodiscard]] Arrival pop(double patience_seconds, const std::stop_token& stop);

    /// Whether the consumer, which is at `packet`, has fallen behind a live source. It never is
    /// behind a recording: that is, a source that gives video faster than it plays.
    [[nodiscard]] bool is_behind(const media::LivePacket& packet) const;

private:
    bool surely_live_;
    mutable std::mutex mutex_;
    std::condition_variable_any changed_;
    std::deque<Arrival> arrivals_;
    std::size_t memory_ = 0;
    double newest_seconds_ = 0;
    double newest_listened_ = 0;
};

}  // namespace keyreel::live
