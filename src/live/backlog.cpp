#include "live/backlog.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "keyreel/error.hpp"

namespace keyreel::live {
namespace {

constexpr std::size_t most_backlog_bytes = 32 << 20;

std::size_t memory_of(const Arrival& arrival) {
    const auto* packet = std::get_if<media::LivePacket>(&arrival);
    return packet == nullptr ? sizeof arrival : packet->memory();
}

}  // namespace

void Backlog::push(Arrival arrival, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    if (!changed_.wait(lock, stop, [&] { return memory_ < most_backlog_bytes; })) throw Cancelled();
    const auto* packet = std::get_if<media::LivePacket>(&arrival);
    newest_seconds_ = packet == nullptr ? 0 : std::max(newest_seconds_, packet->seconds);
    newest_listened_ = packet == nullptr ? 0 : packet->listened;
    memory_ += memory_of(arrival);
    arrivals_.push_back(std::move(arrival));
    changed_.notify_all();
}

Arrival Backlog::pop(double patience_seconds, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    const std::chrono::duration<double> patience(patience_seconds);
    if (!changed_.wait_for(lock, stop, patience, [&] { return !arrivals_.empty(); })) {
        return Silence{};
    }
    Arrival arrival = std::move(arrivals_.front());
    arrivals_.pop_front();
    memory_ -= memory_of(arrival);
    changed_.notify_all();
    return arrival;
}

bool Backlog::is_behind(const media::LivePacket& packet) const {
    constexpr double most_delay = 1.5;
    const std::scoped_lock lock(mutex_);
    const double waited = newest_listened_ - packet.listened;
    const double length = newest_seconds_ - packet.seconds;
    const bool is_live = surely_live_ || waited > 0.8 * length;
    const bool is_long = std::min(waited, length) > most_delay;
    return is_live && (is_long || (length > 0 && memory_ > most_backlog_bytes / 2));
}

}  // namespace keyreel::live
