#pragma once

#include <span>

#include "select/clip_costs.hpp"

namespace keyreel::select {

/// Moves all edges at once to where they and the total length cost least. Each stays within
/// two seconds, or goes to the next joint beyond. A clip stays in the one of the ascending
/// `bounds` that holds it.
[[nodiscard]] Clips fit_edges(const ClipCosts& costs, const Clips& clips,
                              std::span<const FrameRange> bounds);

/// Adds, drops and exchanges whole clips until the length meets the budget or comes no nearer.
/// That is needed where joints or frames are far apart. The result is never empty.
[[nodiscard]] Clips trade_clips(const ClipCosts& costs, Clips clips);

}  // namespace keyreel::select
