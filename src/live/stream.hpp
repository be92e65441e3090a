#pragma once

#include <stop_token>

#include "live/backlog.hpp"
#include "live/post.hpp"

namespace keyreel::live {

/// Watches what comes through `backlog`, connection after connection, until the stream has ended
/// or a stop is requested. Its last notice is `Finished`. Throws OutputError.
void watch_stream(Post& post, Backlog& backlog, const std::stop_token& stop);

}  // namespace keyreel::live
