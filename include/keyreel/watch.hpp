#pragma once

namespace keyreel {

struct WatchOptions {};

}  // namespace keyreel
