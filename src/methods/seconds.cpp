#include "methods/seconds.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <iterator>

#include "features/cues.hpp"
#include "features/visual.hpp"
#include "keyreel/error.hpp"
#include "methods/audio.hpp"

namespace keyreel::methods {

bool is_valid(const FusionOptions& options) {
    return options.features <= Fused::context && options.backbone <= Backbone::vgg19 &&
           options.object_rate >= 0 && options.object_rate <= visual_rate;
}

void check_fusion(const FusionOptions& options) {
    if (is_valid(options)) return;
    if (is_valid({options.features, options.backbone})) {
        throw OptionError(
            fmt::format("an object rate of {}: give 0 to {}", options.object_rate, visual_rate));
    }
    throw OptionError("the fusion method has no such features or backbone");
}

std::vector<std::string> second_columns(SecondSets sets, const FusionOptions& options) {
    check_fusion(options);
    std::vector<std::string> names;
    if (sets.cues) names.assign(features::cue_names.begin(), features::cue_names.end());
    if (sets.audio) std::ranges::move(audio_columns(), std::back_inserter(names));
    if (sets.visual) std::ranges::move(features::visual_feature_names(), std::back_inserter(names));
    constexpr std::array<std::size_t, 3> widths{512, 384, 4096};
    for (std::size_t i = 0; sets.deep && i < widths[static_cast<int>(options.backbone)]; ++i) {
        names.push_back(fmt::format("deep_{}", i));
    }
    return names;
}

Features measure_seconds(media::Video&, SecondSets, const FusionOptions&) {
    throw OptionError("this is not built yet");
}

}  // namespace keyreel::methods
