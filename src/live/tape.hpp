#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>

#include "media/live_packet.hpp"

namespace keyreel::live {

/// The latest packets of a connection, from which a clip can start in the past. A packet's place
/// counts from the first that was added. Bounded: when it is full, the oldest go.
class Tape {
public:
    void add(media::LivePacket packet);

    [[nodiscard]] std::int64_t first() const { return first_; }
    [[nodiscard]] std::int64_t end() const { return first_ + std::ssize(packets_); }
    [[nodiscard]] const media::LivePacket& at(std::int64_t place) const {
        return packets_[place - first_];
    }

    /// The place of the last key frame that shows by `seconds`, or else of the first one.
    [[nodiscard]] std::optional<std::int64_t> key_for(double seconds) const;

    void forget_before(std::int64_t place);

private:
    std::deque<media::LivePacket> packets_;
    std::deque<std::int64_t> keys_;
    std::int64_t first_ = 0;
    std::size_t memory_ = 0;
};

}  // namespace keyreel::live
