#pragma once

#include "select/clip_costs.hpp"

namespace keyreel::select {

/// Adds to `clips` until they about fill the budget. It takes the best stretch that is left, again
/// and again, by its importance, its edges, and how far it is from those taken in time and looks.
[[nodiscard]] Clips plan_clips(const ClipCosts& costs, const Clips& clips);

}  // namespace keyreel::select
