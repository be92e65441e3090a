#include "features/cues.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <stdexcept>

#include "features/importance.hpp"

namespace keyreel::features {
namespace {

/// Ten frames a second, of 100 bytes each.
VideoIndex index_of(int seconds) {
    VideoIndex index{.base = {1, 10}, .frame_ticks = {0}};
    for (int frame = 0; frame < 10 * seconds; ++frame) {
        index.packets.push_back({.frame = frame, .payload = 100});
        index.frame_packet.push_back(frame);
        index.frame_ticks.push_back(frame + 1);
    }
    return index;
}

Thumbnail picture(unsigned seed) {
    std::mt19937 random(seed);
    Thumbnail result;
    std::ranges::generate(result.luma, [&] { return 60 + (random() % 120); });
    result.cb.fill(60 + (random() % 130));
    result.cr.fill(60 + (random() % 130));
    return result;
}

FeatureTable measure(const VideoIndex& index, int every, const std::function<Thumbnail(int)>& at) {
    CueMeter meter(index, {0, index.frame_count()});
    for (int frame = 0; frame < index.frame_count(); frame += every) meter.see(frame, at(frame), 9);
    return std::move(meter).finish({}).table;
}

TEST(Cues, HaveARowForEachSecondThatTheRangeTouches) {
    const VideoIndex index = index_of(20);
    const Cues cues = CueMeter(index, {35, 61}).finish({});
    EXPECT_TRUE(std::ranges::equal(cues.table.times(), std::vector{3.0, 4.0, 5.0, 6.0}));
    EXPECT_EQ(cues.looks.size(), 4U);
    EXPECT_TRUE(
        std::ranges::equal(cues.table.columns(), cue_names, {}, &FeatureTable::Column::name));
    for (const double score : score_importance(cues.table)) EXPECT_TRUE(score >= 0 && score <= 1);
}

TEST(Cues, FindMotionBetweenKeyFramesBySize) {
    VideoIndex index = index_of(60);
    for (int frame = 330; frame < 360; ++frame) index.packets[frame].payload = 900;
    const auto scores = score_importance(measure(index, 100, [](int) { return picture(0); }));
    EXPECT_EQ(std::ranges::max_element(scores) - scores.begin(), 34);
    EXPECT_GT(scores[34], scores[24] + 0.15);
}

TEST(Cues, TellRarePicturesFromRecurringOnes) {
    const FeatureTable cues = measure(
        index_of(50), 5, [](int frame) { return picture(frame >= 200 && frame < 250 ? 1 : 0); });
    ASSERT_GT(Appearance(picture(0)).distance(Appearance(picture(1))), 1.1F);
    EXPECT_NEAR(cues["recurrence"][22], 0.1, 0.01);
    EXPECT_NEAR(cues["recurrence"][40], 0.9, 0.01);
    EXPECT_GT(cues["novelty"][21], 1);
    EXPECT_EQ(cues["novelty"][26], 0) << "a return is not new";
}

TEST(Sound, TellsLevelOnsetAndPause) {
    std::vector<float> decibels(500, -20);  // From 100 s on, with a pause from 103 to 104.5.
    std::fill(decibels.begin() + 150, decibels.begin() + 225, -50);
    const Sound sound(decibels, 100, 0.02);
    EXPECT_NEAR(sound.loudness(101), -20, 1e-3);
    EXPECT_NEAR(sound.loudness(104), 10 * std::log10((1e-2 + 1e-5) / 2), 1e-3);
    EXPECT_EQ(sound.loudness(50), Sound::quiet);
    EXPECT_EQ(sound.onset(104), 30);
    EXPECT_EQ(sound.onset(100), 0) << "the start of the range is no onset";
    EXPECT_FLOAT_EQ(sound.interruption(102), 1);
    EXPECT_EQ(sound.interruption(103.5), 0);
}

TEST(FeatureTable, RefusesAColumnThatDoesNotFit) {
    FeatureTable table({0, 1});
    table.add("a", {3, 4});
    EXPECT_THROW(table.add("a", {5, 6}), std::logic_error);
    EXPECT_THROW(table.add("b", {5}), std::logic_error);
    EXPECT_EQ(table["a"][1], 4);
}

}  // namespace
}  // namespace keyreel::features
