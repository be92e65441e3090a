#include "features/context.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <random>
#include <ranges>
#include <string>

#include "features/cues.hpp"
#include "features/fusion_score.hpp"
#include "features/visual.hpp"

namespace keyreel::features {
namespace {

using OfSecond = std::function<float(int)>;

constexpr int scene_width = 21;

void add_column(FeatureTable& table, std::string name, const OfSecond& value) {
    std::vector<float> values(table.rows());
    for (int row = 0; row < std::ssize(values); ++row) values[row] = value(row);
    table.add(std::move(name), std::move(values));
}

FeatureTable bare_seconds(int count) {
    std::vector<double> times(count);
    std::iota(times.begin(), times.end(), 7);
    return FeatureTable(times);
}

/// Each scene is an axis of its own, with that much noise on all of them.
FeatureTable with_scenes(FeatureTable table, const OfSecond& scene, float noise = 0) {
    std::mt19937 random(1);
    std::normal_distribution<float> normal;
    for (int i = 0; i < scene_width; ++i) {
        add_column(table, "deep_" + std::to_string(i),
                   [&](int row) { return (scene(row) == i ? 3 : 0) + (noise * normal(random)); });
    }
    return table;
}

FeatureTable with_flat_cues(FeatureTable table) {
    float level = 0;
    for (const std::string_view name : cue_names) {
        add_column(table, std::string(name), [flat = ++level](int) { return flat; });
    }
    return table;
}

/// Audio and visual features that are 0, but for one that is `height` from second 330 to 360.
FeatureTable handcrafted_with_bump(const std::string& raised, float height) {
    FeatureTable table = bare_seconds(600);
    std::vector<std::string> names = visual_feature_names();
    names.emplace_back("energy_mean");
    for (const std::string& name : names) {
        add_column(table, name,
                   [&](int row) { return name == raised && row / 30 == 11 ? height : 0; });
    }
    return table;
}

TEST(Context, KeepsTheRowsAndCuesAndIsFiniteHoweverShortOrBlankTheVideo) {
    for (const int seconds : {0, 1, 2, 5, 300}) {
        for (const float noise : {0.0F, 1.0F}) {
            const FeatureTable input =
                with_scenes(with_flat_cues(bare_seconds(seconds)), [](int) { return -1; }, noise);
            const FeatureTable context = context_of(input);
            EXPECT_TRUE(std::ranges::equal(context.columns(), context_names(scene_width), {},
                                           &FeatureTable::Column::name));
            EXPECT_TRUE(std::ranges::equal(context.times(), input.times()));
            for (const auto cue : cue_names)
                EXPECT_TRUE(std::ranges::equal(context[cue], input[cue]));
            for (const auto& [name, values] : context.columns()) {
                EXPECT_TRUE(std::ranges::all_of(values, [](float v) { return std::isfinite(v); }));
            }
            for (const FeatureTable* table : {&input, &context}) {
                const Scores scores = score_fusion(*table);
                EXPECT_EQ(std::ssize(scores.values), seconds);
                EXPECT_EQ(std::ssize(scores.chosen), seconds);
                for (const float score : scores.values) EXPECT_TRUE(score > 0 && score < 1);
            }
        }
    }
}

TEST(Context, HasTheValuesWorkedOutForTwoScenes) {
    // A quarter is the other scene, so 3/8 of all pairs are at a cosine distance of 1.
    const FeatureTable context = context_of(with_scenes(
        with_flat_cues(bare_seconds(80)), [](int row) { return row >= 40 && row < 60 ? 20 : 0; }));
    const double apart = 8.0 / 3;
    const double likeness = std::exp(-4 * apart);
    EXPECT_NEAR(context["scene_recurrence"][10], std::log((60 + 20 * likeness) / 80), 1e-5);
    EXPECT_NEAR(context["scene_recurrence"][50], std::log((20 + 60 * likeness) / 80), 1e-5);
    for (int row = 0; row < 80; ++row) {
        const bool near_cut = (row >= 38 && row < 42) || (row >= 58 && row < 62);
        EXPECT_NEAR(context["scene_change"][row], near_cut ? std::sqrt(apart / 2) : 0, 1e-5) << row;
        // The first scene is not new when it returns.
        EXPECT_NEAR(context["scene_novelty"][row], row / 4 == 10 ? std::sqrt(apart) : 0, 1e-5);
    }
}

TEST(Context, BlendsEachSecondHalfwayToThoseThatLookLikeIt) {
    constexpr int seconds = 60;
    const FeatureTable input =
        with_scenes(with_flat_cues(bare_seconds(seconds)), [](int row) { return row % 3; }, 0.3F);
    const auto product = [&](int a, int b) {
        double sum = 0;
        for (const auto& column : input.columns().last(scene_width)) {
            sum += column.values[a] * column.values[b];
        }
        return sum;
    };
    const auto distance = [&](int a, int b) {
        return 1 - (product(a, b) / std::sqrt(product(a, a) * product(b, b)));
    };
    double usual = 0;
    for (int pair = 0; pair < seconds * seconds; ++pair) {
        usual += distance(pair / seconds, pair % seconds) / (seconds * seconds);
    }
    const FeatureTable context = context_of(input);
    for (int row = 0; row < seconds; ++row) {
        double sum = 0;
        double weights = 0;
        for (int other = 0; other < seconds; ++other) {
            const double weight = std::exp(-4 * distance(row, other) / usual);
            sum += weight * input["deep_1"][other];
            weights += weight;
        }
        EXPECT_NEAR(context["blended_1"][row], (input["deep_1"][row] + sum / weights) / 2, 1e-4);
    }
}

TEST(Context, PrefersNoPartOfALongVideoBeyondItsFirstAndLastTwoMinutes) {
    const std::vector<float> hour = inwardness_of(3600);
    EXPECT_TRUE(std::ranges::equal(hour, hour | std::views::reverse));
    EXPECT_TRUE(std::is_sorted(hour.begin(), hour.begin() + 1800));
    EXPECT_LT(hour[0], 0.01);
    EXPECT_NEAR(hour[40], 0.5, 0.01);
    EXPECT_EQ(hour[120], 1);
    EXPECT_EQ(inwardness_of(11)[5], 1);
}

TEST(FusionScore, ChoosesTheRareSceneFromDeepFeaturesOrTheirContext) {
    const FeatureTable deep =
        with_scenes(bare_seconds(600), [](int row) { return row / 30 == 11; }, 0.05F);
    for (const FeatureTable& table : {deep, context_of(with_flat_cues(deep))}) {
        const Scores scores = score_fusion(table);
        EXPECT_EQ(std::ranges::count(scores.chosen, true), 90);
        for (int row = 330; row < 360; ++row) {
            EXPECT_TRUE(scores.chosen[row]);
            EXPECT_GT(scores.values[row], scores.values[200] + 0.2);
        }
    }
}

TEST(FusionScore, RisesWithMotionObjectsAndSoundButNotWithFacesOrColours) {
    const auto rise = [](const std::string& column, float height) {
        const Scores scores = score_fusion(handcrafted_with_bump(column, height));
        return scores.values[345] - scores.values[200];
    };
    EXPECT_GT(rise("visual_difference", 20), 0.15);
    EXPECT_GT(rise("energy_mean", 0.01F), 0.15);
    EXPECT_GT(rise("visual_vehicle_count", 2), 0.05);
    EXPECT_EQ(rise("visual_face_count", 2), 0);
    EXPECT_EQ(rise("visual_red_3", 1), 0);
}

TEST(FusionScore, MakesLittleOfTheNoiseInAStillView) {
    const Scores scores =
        score_fusion(with_scenes(bare_seconds(600), [](int) { return 0; }, 0.02F));
    const auto [least, most] = std::ranges::minmax(std::span(scores.values).subspan(130, 340));
    EXPECT_LT(most - least, 0.03);
}

}  // namespace
}  // namespace keyreel::features
