#include "features/coding.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "features/coding_score.hpp"

namespace keyreel::features {
namespace {

using Named = std::map<std::string, float>;

Named describe(const hevc::Picture& picture, const CodingContext& context = {}) {
    const CodingRow row = describe_coding(picture, context);
    Named named;
    for (std::size_t i = 0; const std::string& name : coding_feature_names())
        named[name] = row[i++];
    return named;
}

/// One skipped CTU, one split in seven, and one that was lost.
hevc::Picture three_ctus() {
    return {.width = 1000,
            .height = 500,
            .ctus = {{.area = 4096,
                      .parts_at_depth = {1, 0, 0, 0},
                      .skipped_parts = 1,
                      .other_bits = 2,
                      .quantiser_noise = 10},
                     {.area = 4096,
                      .parts_at_depth = {0, 3, 4, 0},
                      .intra_parts = 7,
                      .mvd_bits = 20,
                      .other_bits = 102,
                      .mvd_deeper = 15,
                      .row_sad = 576,
                      .column_sad = 64,
                      .quantiser_noise = 30},
                     {}}};
}

TEST(CodingFeatures, StandInThePapersOrder) {
    const std::vector<std::string> names = coding_feature_names();
    ASSERT_EQ(names.size(), coding_feature_count);
    const std::map<int, std::string> numbered{
        {1, "parts_mean"},       {9, "depth3_parts_mean"}, {10, "parts_std"},
        {19, "max_depth"},       {22, "row_sad_mean"},     {29, "distortion_std"},
        {30, "motion_variance"}, {31, "motion_left_8"},    {39, "motion_x_none"},
        {48, "motion_up_8"},     {64, "motion_down_8"}};
    for (const auto& [number, name] : numbered) EXPECT_EQ(names[number - 1], name);
}

TEST(CodingFeatures, AreMomentsOverTheCtusThatWereRead) {
    const Named expected{
        {"parts_mean", 4},        {"parts_std", 3},           {"mvd_bits_mean", 10},
        {"other_bits_mean", 52},  {"other_bits_std", 50},     {"intra_share_mean", 0.5},
        {"skip_share_mean", 0.5}, {"depth0_parts_mean", 0.5}, {"depth1_parts_mean", 1.5},
        {"depth2_parts_mean", 2}, {"depth3_parts_mean", 0},   {"max_depth", 2},
        {"log_mvd_deeper", 4},    {"log_mvd_depth0", 0},      {"row_sad_mean", 288},
        {"column_sad_mean", 32},  {"sad_ratio_mean", 3},      {"distortion_mean", 20},
        {"distortion_std", 10},   {"motion_variance", 0}};
    const Named found = describe(three_ctus());
    for (const auto& [name, value] : expected) EXPECT_FLOAT_EQ(found.at(name), value) << name;

    EXPECT_EQ(describe(three_ctus(), {.turn = {.swap_axes = true}}).at("row_sad_mean"), 32);
    EXPECT_EQ(describe_coding({.ctus = {{}, {}}}, {}), CodingRow{});
}

TEST(CodingFeatures, MotionIsForOneFrameWhateverTheReference) {
    // Three pixels to the right and three up in each frame: 3 and 6 thousandths.
    hevc::Picture picture = three_ctus();
    picture.motion = {{{-12, 12}, 2, 1024}, {{-48, 48}, 8, 1024}, {{24, -24}, -4, 2048}};
    const CodingContext context{.order_counts_per_frame = 2};
    Named found = describe(picture, context);
    EXPECT_EQ(found.at("motion_right_3"), 0.5);
    EXPECT_EQ(found.at("motion_up_4"), 0.5);
    EXPECT_NEAR(found.at("motion_variance"), 0, 1e-6);

    picture.motion.push_back({{0, 0}, 2, 4096});
    found = describe(picture, context);
    EXPECT_EQ(found.at("motion_x_none"), 0.5);
    EXPECT_FLOAT_EQ(found.at("motion_variance"), (1.5 * 1.5) + (3 * 3));
}

/// What the score looks at in a picture.
struct Sketch {
    float intra = 0;
    float detail = 0;
};

Scores score(int frames, const std::function<Sketch(int)>& sketch_of) {
    VideoIndex index{.base = {1, 25}};
    for (int frame = 0; frame <= frames; ++frame) index.frame_ticks.push_back(frame);
    CodingTable table(index, {0, frames});
    for (int frame = 0; frame < frames; ++frame) {
        const Sketch sketch = sketch_of(frame);
        CodingRow row{};
        row[3] = sketch.intra;
        row[21] = row[22] = row[25] = row[26] = sketch.detail;
        table.set(frame, row);
    }
    return score_coding(std::move(table).finish());
}

std::vector<int> run_starts(const Scores& scores) {
    std::vector<int> starts;
    for (int row = 0; row < std::ssize(scores.chosen); ++row) {
        if (scores.chosen[row] && (row == 0 || !scores.chosen[row - 1])) starts.push_back(row);
    }
    return starts;
}

/// A steady shot with an I picture every 48 frames and a P picture every 8.
Sketch steady(int frame) {
    if (frame % 48 == 0) return {1, 20'000.0F + static_cast<float>(frame * 10)};
    return frame % 8 == 0 ? Sketch{0.3F, 5000} : Sketch{0, 100};
}

TEST(CodingScore, TheGopPatternIsNoEvent) {
    EXPECT_EQ(run_starts(score(500, steady)), std::vector{0});
}

TEST(CodingScore, ChoosesCutsHoweverTheyWereCoded) {
    const Scores scores = score(500, [](int frame) -> Sketch {
        if (frame == 104) return {0.9F, 20'000};                  // A P picture.
        if (frame >= 240 && frame % 48 == 0) return {1, 60'000};  // On the schedule.
        return steady(frame);
    });
    EXPECT_EQ(run_starts(scores), (std::vector{0, 104, 240}));

    const auto all_intra = [](int frame) { return Sketch{1, frame < 30 ? 9000.0F : 11'000.0F}; };
    EXPECT_EQ(run_starts(score(60, all_intra)), (std::vector{0, 30}));
}

TEST(CodingScore, FindsCutsInQuickSuccessionButNoneInLastingAction) {
    const auto high_every = [](int period) {
        return run_starts(score(100, [&](int frame) -> Sketch {
            if (frame == 0) return {1, 100};
            return {frame >= 50 && (frame - 50) % period == 0 ? 0.95F : 0, 5};
        }));
    };
    EXPECT_EQ(high_every(10), (std::vector{0, 50, 60, 70, 80, 90}));
    for (const int period : {1, 4, 5, 8}) EXPECT_EQ(high_every(period), (std::vector{0, 50}));
}

TEST(CodingScore, FindsACutOnAScheduledPictureWithHalfAgainTheDetail) {
    const Scores scores = score(150, [](int frame) -> Sketch {
        if (frame % 25 != 0) return {0, 5};
        return {1, (frame < 75 ? 10'000.0F : 15'000.0F) * (frame % 100 == 25 ? 1.1F : 1)};
    });
    EXPECT_EQ(run_starts(scores), (std::vector{0, 75}));
}

TEST(CodingScore, ABurstIsOneRunThatEndsAtACut) {
    const Scores scores = score(500, [](int frame) -> Sketch {
        if (frame == 0 || frame == 250) return {0.95F, 20'000};
        return {0, frame >= 200 && frame < 300 ? 3000.0F : 5.0F};
    });
    const std::vector<int> starts = run_starts(scores);
    ASSERT_EQ(starts.size(), 3);
    EXPECT_EQ(starts[1], 200);
    EXPECT_EQ(starts[2], 250);
    EXPECT_TRUE(scores.chosen[295]);
    EXPECT_LT(scores.values[100], 0.05);
    EXPECT_LT(scores.values[400], 0.05);
}

TEST(CodingScore, StaysFromZeroToOne) {
    std::mt19937 random(1);
    for (int frames = 1; frames < 60; ++frames) {
        const Scores scores = score(frames, [&](int) {
            return Sketch{static_cast<float>(random() % 5) / 4,
                          static_cast<float>(random() % 3) * 1e4F};
        });
        ASSERT_EQ(scores.values.size(), frames);
        EXPECT_TRUE(scores.chosen.front());
        EXPECT_TRUE(std::ranges::all_of(scores.values, [](float v) { return v >= 0 && v <= 1; }));
    }
}

}  // namespace
}  // namespace keyreel::features
