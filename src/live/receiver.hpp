#pragma once

#include "live/backlog.hpp"
#include "media/live_source.hpp"

namespace keyreel::live {

/// Reads `source` into `backlog`, and reconnects to it as often as need be. Returns when it has
/// ended or was given up, or a stop was requested.
void receive(const media::LiveSource& source, Backlog& backlog);

}  // namespace keyreel::live
