#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "media/live_packet.hpp"

namespace keyreel::media {

/// Gives B frames their times in a stream that has no timestamps. Frames come in with rising
/// times, which it deals out again in the order in which the frames show.
class LiveOrder {
public:
    /// At most `delay` frames ever wait for an earlier one. With 0 nothing changes or waits.
    explicit LiveOrder(int delay) : delay_(delay) {}

    /// `order` sorts frames into display order.
    void push(LivePacket packet, std::int64_t order);

    /// No more will come.
    void finish();

    /// The next packet in the order pushed, once its time is settled.
    [[nodiscard]] std::optional<LivePacket> pop();

private:
    struct Held {
        LivePacket packet;
        std::optional<std::int64_t> order;  ///< Absent once it has its time.
    };

    void deal_until(std::size_t times_left);

    int delay_;
    std::deque<Held> held_;
    std::deque<double> times_;
};

}  // namespace keyreel::media
