#include "select/score_track.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <string_view>

namespace keyreel::select {
namespace {

using Runs = std::vector<Run>;

VideoIndex index_of(int frames, TimeBase frame_length) {
    VideoIndex index{.base = frame_length, .frame_ticks = {0}};
    for (int frame = 0; frame < frames; ++frame) {
        index.frame_packet.push_back(frame);
        index.frame_ticks.push_back(frame + 1);
    }
    return index;
}

/// A row for each of `marks`, chosen where that is '#'.
ScoreTrack track_of(std::string_view marks, double row_seconds) {
    ScoreTrack track;
    for (const char mark : marks) {
        track.times.push_back(row_seconds * static_cast<double>(track.times.size()));
        track.scores.values.push_back(mark == '#' ? 1 : 0);
        track.scores.chosen.push_back(mark == '#');
    }
    return track;
}

TEST(ScoreTrack, AMeanWeighsEachRowByItsTime) {
    const ScoreTrack track{{1, 1.25, 3}, {.values = {1, 0, 0.5}}};
    EXPECT_FLOAT_EQ(track.mean(1, 2), 0.25);
    EXPECT_FLOAT_EQ(track.mean(2, 4), 0.25);
    EXPECT_FLOAT_EQ(track.mean(0, 1), 1);
    EXPECT_FLOAT_EQ(track.mean(7, 8), 0.5);
}

TEST(ScoreTrack, RunsOfFramesKeepTheirFramesAndFollowOnWithinHalfASecond) {
    const VideoIndex index = index_of(40, {1001, 30000});
    EXPECT_EQ(
        track_of(".#.....##................#.............#", 1001.0 / 30000).runs(index, {0, 40}),
        (Runs{{{1, 2}}, {{7, 9}, true}, {{25, 26}}, {{39, 40}, true}}));
}

TEST(ScoreTrack, RunsOfSecondsFollowOnAfterOneAndStayInTheRange) {
    const VideoIndex index = index_of(100, {1, 10});
    EXPECT_EQ(track_of("##.#..#..#", 1).runs(index, {3, 95}),
              (Runs{{{3, 20}}, {{30, 40}, true}, {{60, 70}}, {{90, 95}}}));
}

TEST(ScoreTrack, SecondsOfOneHeldFrameAreOneRun) {
    const VideoIndex index = index_of(2, {6, 1});
    EXPECT_EQ(track_of(".......#..#.", 1).runs(index, {0, 2}), (Runs{{{1, 2}}}));
}

TEST(ScoreTrack, TheHighestRowsStandInIfNoneIsChosen) {
    ScoreTrack track = track_of("....................", 1);
    track.scores.values[4] = track.scores.values[5] = track.scores.values[15] = 0.01F;
    EXPECT_EQ(track.runs(index_of(20, {1, 1}), {0, 20}), (Runs{{{4, 6}}, {{15, 16}}}));
}

TEST(ScoreTrack, ContrastKeepsTheOrderOfAnyScores) {
    std::mt19937 random(5);
    for (int round = 0; round < 200; ++round) {
        std::vector<float> values(1 + (random() % 30));
        const unsigned levels = 1 + (random() % 9);
        for (float& value : values) value = static_cast<float>(random() % levels) / 1000;
        const std::vector<float> spread = contrasted(values, (1 + (random() % 100)) / 100.0);
        for (std::size_t row = 0; row < values.size(); ++row) {
            EXPECT_TRUE(spread[row] > 0 && spread[row] < 1);
            EXPECT_EQ(spread[row] <=> spread.front(), values[row] <=> values.front());
        }
    }
}

}  // namespace
}  // namespace keyreel::select
