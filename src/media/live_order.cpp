#include "media/live_order.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/video_index.hpp"

namespace keyreel::media {

void LiveOrder::push(LivePacket packet, std::int64_t order) {
    const bool is_frame = packet.is_frame;
    if (is_frame) times_.push_back(packet.seconds);
    held_.push_back({std::move(packet), is_frame ? std::optional(order) : std::nullopt});
    // Damage can give a frame an order that never comes up.
    deal_until(held_.size() > reorder_reach ? 0 : delay_);
}

void LiveOrder::finish() { deal_until(0); }

void LiveOrder::deal_until(std::size_t times_left) {
    for (; times_.size() > times_left; times_.pop_front()) {
        Held& first = *std::ranges::min_element(held_, {}, [](const Held& held) {
            return held.order.value_or(std::numeric_limits<std::int64_t>::max());
        });
        first.packet.seconds = times_.front();
        first.order.reset();
    }
}

std::optional<LivePacket> LiveOrder::pop() {
    if (held_.empty() || held_.front().order) return std::nullopt;
    LivePacket packet = std::move(held_.front().packet);
    held_.pop_front();
    return packet;
}

}  // namespace keyreel::media
