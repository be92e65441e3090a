#pragma once

#include "features/visual_seconds.hpp"
#include "media/video.hpp"
#include "methods/onlooker.hpp"
#include "methods/seconds.hpp"

namespace keyreel::methods {

/// The columns of the visual and deep sets, as far as `sets` has them, from one pass. If that has
/// the cues too, `see_cues` is shown every undamaged frame of the selection.
[[nodiscard]] features::Columns measure_pictures(media::Video& video, SecondSets sets,
                                                 const FusionOptions& options,
                                                 const Onlooker::See& see_cues);

}  // namespace keyreel::methods
