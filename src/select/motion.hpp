#pragma once

#include <cstdint>

#include "keyreel/summary.hpp"

namespace keyreel::select {

/// An event without its lead-in and lead-out.
struct Motion {
    FrameRange frames;
    std::int64_t best = 0;  ///< The one of them that shows most of what moves.
};

}  // namespace keyreel::select
