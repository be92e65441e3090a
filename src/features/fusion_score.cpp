#include "features/fusion_score.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <optional>
#include <utility>

#include "features/context.hpp"
#include "features/scenes.hpp"
#include "features/standing.hpp"

namespace keyreel::features {
namespace {

// Nothing is fitted. A cue that the default method has too weighs as it does there.
constexpr std::array sight_weights{
    CueWeight{"scene_recurrence", -0.4, 0.25F},
    CueWeight{"scene_change", 0.25, 0.1F},
    CueWeight{"scene_novelty", 0.1, 0.1F},
    CueWeight{"inwardness", 0.25, 0.3F},
    CueWeight{"difference", 0.25, 0.25F},
    CueWeight{"objects", 0.1, 0.25F},
    CueWeight{"motion", 0.25, 0.4F},
    CueWeight{"coded_motion", 0.25, 0.25F},
    CueWeight{"recurrence", -0.4, 0.05F},
};
constexpr std::array hearing_weights{CueWeight{"loudness", 0.25, 4}, CueWeight{"onset", 0.1, 4}};

/// The cues that the audio and visual features give, if the table has those. Each spans orders of
/// magnitude, and so is taken as a logarithm.
FeatureTable handcrafted_cues(const FeatureTable& table) {
    std::vector<float> difference(table.rows(), 1);
    std::vector<float> objects(table.rows(), 1);
    std::vector<float> energy(table.rows(), 1e-6F);
    for (const auto& [name, values] : table.columns()) {
        const auto add_to = [&](std::vector<float>& sums) {
            std::ranges::transform(sums, values, sums.begin(), std::plus{});
        };
        if (name == "visual_difference") add_to(difference);
        if (name == "energy_mean") add_to(energy);
        if (name.ends_with("_count") && name != "visual_face_count") add_to(objects);
    }
    for (std::size_t row = 0; row < table.rows(); ++row) {
        difference[row] = std::log(difference[row]);
        objects[row] = std::log(objects[row]);
        energy[row] = 10 * std::log10(energy[row]);
    }
    FeatureTable cues({table.times().begin(), table.times().end()});
    cues.add("difference", std::move(difference));
    cues.add("objects", std::move(objects));
    cues.add("loudness", std::move(energy));
    return cues;
}

/// Seconds that look alike share their merit: a presenter is as dull in the middle as at the ends.
void share_among_alike(const Scenes& scenes, std::span<double> sums) {
    const std::vector<float> own(sums.begin(), sums.end());
    std::ranges::copy(scenes.blend(std::array{std::span(own)}).front(), sums.begin());
}

}  // namespace

Scores score_fusion(const FeatureTable& table) {
    if (table.rows() == 0) return {};
    const auto blended = columns_named(table, blended_prefix);
    const bool is_context = !blended.empty();
    const auto deep = is_context ? blended : columns_named(table, deep_prefix);
    std::optional<Scenes> scenes;
    if (!deep.empty()) scenes.emplace(deep);

    FeatureTable derived = handcrafted_cues(table);
    derived.add("inwardness", inwardness_of(table.rows()));
    if (scenes && !is_context) scenes->add_cues(derived);
    const FeatureTable& cues = is_context ? table : derived;

    std::vector<double> sums(table.rows());
    add_standings(cues, sight_weights, sums);
    if (scenes) share_among_alike(*scenes, sums);
    add_standings(cues, hearing_weights, sums);

    const std::vector<double> squashed = squash_standings(sums);
    Scores scores{.values = {squashed.begin(), squashed.end()}};
    scores.chosen = highest_of(scores.values);
    return scores;
}

}  // namespace keyreel::features
