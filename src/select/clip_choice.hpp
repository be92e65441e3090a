#pragma once

#include <functional>
#include <span>

#include "select/footage.hpp"

namespace keyreel::select {

/// Looks at every frame of some ranges, which ascend and don't touch.
using Scrutinise = std::function<Scrutiny(std::span<const FrameRange>)>;

/// Chooses the clips of a skim: at least one, and all of the range if the budget allows. Every
/// frame of them was seen before, or is shown to `scrutinise`, so no unknown cut lies in a clip.
[[nodiscard]] Clips choose_clips(Footage footage, Budget budget, const Scrutinise& scrutinise);

}  // namespace keyreel::select
