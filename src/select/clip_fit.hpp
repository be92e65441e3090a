#pragma once

#include <span>

#include "select/clip_costs.hpp"

namespace keyreel::select {

/// How far an edge may move in search of a pause or a cut, in seconds.
inline constexpr double edge_reach = 1;

/// Moves all edges at once to where they and the total length cost least. Each stays within
/// `edge_reach`, or goes to the next joint beyond that. A clip stays in the one of the ascending
/// `bounds` that holds it.
[[nodiscard]] Clips fit_edges(const ClipCosts& costs, const Clips& clips,
                              std::span<const FrameRange> bounds);

/// Adds, drops and exchanges whole clips until the length meets the budget or comes no nearer.
/// That is needed where joints or frames are far apart. The result is never empty.
[[nodiscard]] Clips trade_clips(const ClipCosts& costs, Clips clips);

}  // namespace keyreel::select
