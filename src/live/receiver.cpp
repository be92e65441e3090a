#include "live/receiver.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "media/live_reader.hpp"

namespace keyreel::live {
namespace {

// In seconds.
constexpr double first_retry = 0.25;
constexpr double slowest_retry = 16;
constexpr double steady_connection = 10;
/// Cameras lock an account after a few wrong passwords, yet some refuse the right one as they boot.
constexpr double login_retry = 300;

void pause_for(double seconds, const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    const auto is_stopped = [&] { return stop.stop_requested(); };
    if (std::condition_variable_any().wait_for(lock, stop, std::chrono::duration<double>(seconds),
                                               is_stopped)) {
        throw Cancelled();
    }
}

EndOfStream receive_until_end(const media::LiveSource& source, Backlog& backlog) {
    using Kind = media::LiveError::Kind;
    std::int64_t packets = 0;
    for (double retry = first_retry;; retry = std::min(2 * retry, slowest_retry)) {
        Notice::Disconnected news;
        double reached = 0;
        try {
            media::LiveReader reader(source);
            while (std::optional<media::LivePacket> packet = reader.next()) {
                ++packets;
                reached = packet->listened;
                backlog.push(std::move(*packet), source.stop);
            }
            return {};
        } catch (const media::LiveError& error) {
            // An address that has given video is right, whatever its server says just now.
            const bool has_worked = packets > 1;
            if (source.address.kind == media::LiveAddress::Kind::pipe ||
                (error.kind != Kind::passing && !has_worked)) {
                return {error.what()};
            }
            if (reached > steady_connection) retry = first_retry;
            news = {error.what(), error.kind == Kind::login ? login_retry : retry};
        }
        backlog.push(news, source.stop);
        pause_for(news.retry_seconds, source.stop);
    }
}

}  // namespace

void receive(const media::LiveSource& source, Backlog& backlog) {
    try {
        backlog.push(receive_until_end(source, backlog), source.stop);
    } catch (const Cancelled&) {
        return;  // The consumer has the same request.
    }
}

}  // namespace keyreel::live
