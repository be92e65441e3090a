#include "features/importance.hpp"

#include <algorithm>
#include <array>

#include "core/median.hpp"
#include "features/standing.hpp"

namespace keyreel::features {
namespace {

// The weights are not fitted. They follow the direction and rough strength that each cue is known
// to have; the two kinds of motion share one.
constexpr std::array cue_weights{
    CueWeight{"motion", 0.25, 0.4F},  CueWeight{"coded_motion", 0.25, 0.25F},
    CueWeight{"novelty", 0.1, 0.1F},  CueWeight{"recurrence", -0.4, 0.05F},
    CueWeight{"entropy", 0.1, 0.25F}, CueWeight{"from_ends", 0.25, 0.3F},
    CueWeight{"loudness", 0.25, 4},   CueWeight{"onset", 0.1, 4},
};

}  // namespace

std::vector<double> score_importance(const FeatureTable& cues) {
    std::vector<double> sums(cues.rows());
    add_standings(cues, cue_weights, sums);
    const auto sharpness = cues["sharpness"];
    const auto blank = cues["blank"];
    const float blurred_below = std::max(0.5F * median_of(sharpness), 1.0F);

    std::vector<double> scores = squash_standings(sums);
    for (std::size_t row = 0; row < scores.size(); ++row) {
        // A blank second keeps a little, so that the sound can still rank a video that is all so.
        scores[row] *=
            std::clamp(sharpness[row] / blurred_below, 0.5F, 1.0F) * (1 - (0.9 * blank[row]));
    }
    return scores;
}

}  // namespace keyreel::features
