#include "live/stream.hpp"

#include <optional>
#include <string>
#include <utility>

#include "live/session.hpp"
#include "media/live_source.hpp"

namespace keyreel::live {
namespace {

/// Returns why the stream was given up; nothing if it was not.
std::string watch_connections(Post& post, Backlog& backlog, const std::stop_token& stop) {
    std::optional<Session> session;
    const auto end_session = [&] {
        if (session) session->finish();
        session.reset();
    };
    while (!stop.stop_requested()) {
        Arrival arrival = backlog.pop(post.options.timeout.seconds(), stop);
        if (const auto* packet = std::get_if<media::LivePacket>(&arrival)) {
            if (!session) session.emplace(post, *packet);
            session->take(*packet, backlog.is_behind(*packet));
        } else if (auto* disconnected = std::get_if<Notice::Disconnected>(&arrival)) {
            end_session();
            post.tell(std::move(*disconnected));
        } else if (const auto* end = std::get_if<EndOfStream>(&arrival)) {
            end_session();
            if (!end->cause.empty() || post.totals.decoded > 0) return end->cause;
            return "no picture in it can be decoded; name an MP4 whose index is last, don't pipe "
                   "it";
        } else if (session && !stop.stop_requested()) {
            session->pause();
        }
    }
    end_session();
    return "";
}

}  // namespace

void watch_stream(Post& post, Backlog& backlog, const std::stop_token& stop) {
    std::string cause;
    try {
        cause = watch_connections(post, backlog, stop);
    } catch (const media::LiveError& error) {
        cause = error.what();
    } catch (const OptionError& error) {
        cause = error.what();  // A region that suits other cameras.
    }
    if (!cause.empty()) post.totals.error = post.address + ": " + cause;
    post.tell(post.totals);
}

}  // namespace keyreel::live
