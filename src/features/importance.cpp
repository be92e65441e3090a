#include "features/importance.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "core/median.hpp"
#include "features/statistics.hpp"

namespace keyreel::features {
namespace {

struct Term {
    std::string_view cue;
    double weight;
    float least_deviation;  ///< Keeps the noise of a cue that hardly varies from counting.
};

// The weights are not fitted. They follow the direction and rough strength that each cue is known
// to have; the two kinds of motion share one.
constexpr std::array terms{
    Term{"motion", 0.25, 0.4F},  Term{"coded_motion", 0.25, 0.25F},
    Term{"novelty", 0.1, 0.1F},  Term{"recurrence", -0.4, 0.05F},
    Term{"entropy", 0.1, 0.25F}, Term{"from_ends", 0.25, 0.3F},
    Term{"loudness", 0.25, 4},   Term{"onset", 0.1, 4},
};

std::vector<double> weighted_sum(const FeatureTable& cues) {
    constexpr float most_deviations = 3;
    std::vector<double> sums(cues.rows());
    for (const Term& term : terms) {
        const auto values = cues[term.cue];
        const auto [mean, deviation] = moments_of(values);
        for (std::size_t row = 0; row < sums.size(); ++row) {
            const float standing = (values[row] - mean) / std::max(deviation, term.least_deviation);
            sums[row] += term.weight * std::clamp(standing, -most_deviations, most_deviations);
        }
    }
    return sums;
}

}  // namespace

std::vector<double> score_importance(const FeatureTable& cues) {
    const std::vector<double> sums = weighted_sum(cues);
    const auto sharpness = cues["sharpness"];
    const auto blank = cues["blank"];
    const float blurred_below = std::max(0.5F * median_of(sharpness), 1.0F);

    std::vector<double> scores(sums.size());
    for (std::size_t row = 0; row < sums.size(); ++row) {
        const double before = sums[row > 0 ? row - 1 : row];
        const double after = sums[std::min(row + 1, sums.size() - 1)];
        const double smooth = (before + (2 * sums[row]) + after) / 4;
        // A blank second keeps a little, so that the sound can still rank a video that is all so.
        const double quality =
            std::clamp(sharpness[row] / blurred_below, 0.5F, 1.0F) * (1 - (0.9 * blank[row]));
        scores[row] = quality / (1 + std::exp(-smooth));
    }
    return scores;
}

}  // namespace keyreel::features
