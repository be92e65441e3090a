#include "live/tape.hpp"

#include <algorithm>
#include <utility>

namespace keyreel::live {

void Tape::add(media::LivePacket packet) {
    constexpr std::size_t most_bytes = 256 << 20;
    if (packet.key) keys_.push_back(end());
    memory_ += packet.memory();
    packets_.push_back(std::move(packet));
    while (memory_ > most_bytes && packets_.size() > 1) forget_before(first_ + 1);
}

std::optional<std::int64_t> Tape::key_for(double seconds) const {
    if (keys_.empty()) return std::nullopt;
    const auto shows_by_then = [&](std::int64_t key) { return at(key).seconds <= seconds; };
    return *(std::partition_point(keys_.begin() + 1, keys_.end(), shows_by_then) - 1);
}

void Tape::forget_before(std::int64_t place) {
    for (; first_ < place; ++first_) {
        if (packets_.front().key) keys_.pop_front();
        memory_ -= packets_.front().memory();
        packets_.pop_front();
    }
}

}  // namespace keyreel::live
