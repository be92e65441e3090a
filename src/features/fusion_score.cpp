#include "features/fusion_score.hpp"

#include <algorithm>
#include <array>

#include "features/deep_cues.hpp"
#include "features/standing.hpp"

namespace keyreel::features {
namespace {

constexpr std::array fusion_weights{
    CueWeight{"scene_recurrence", -0.4, 0.05F}, CueWeight{"scene_change", 0.25, 0.03F},
    CueWeight{"scene_novelty", 0.1, 0.03F},     CueWeight{"motion", 0.25, 0.4F},
    CueWeight{"from_ends", 0.25, 0.3F},         CueWeight{"loudness", 0.25, 4},
    CueWeight{"energy_mean", 0.25, 0.002F},
};

}  // namespace

Scores score_fusion(const FeatureTable& table) {
    if (table.rows() == 0) return {};
    std::vector<double> sums(table.rows());
    add_standings(table, fusion_weights, sums);
    const bool has_deep_cues =
        std::ranges::count(table.columns(), deep_cue_names[0], &FeatureTable::Column::name) > 0;
    if (!has_deep_cues) add_standings(deep_cues_of(table), fusion_weights, sums);
    const std::vector<double> squashed = squash_standings(sums);
    Scores scores{.values = {squashed.begin(), squashed.end()}};
    scores.chosen = highest_of(scores.values);
    return scores;
}

}  // namespace keyreel::features
