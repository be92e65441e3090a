#include "select/run_picker.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "select/views.hpp"

namespace keyreel::select {
namespace {

using Frames = std::vector<std::int64_t>;

/// Each picture lasts `each` views.
std::vector<View> slides(int count, int each) {
    std::vector<View> views;
    views.reserve(count);
    for (int frame = 0; frame < count; ++frame) views.push_back(view_of(frame, frame / each));
    return views;
}

/// Hands over shots of seven views, so that runs span them. Two frames after each run are spare.
Frames pick(const std::vector<select::Run>& runs, std::span<const View> views,
            bool by_shot = false) {
    Frames spare_ends;
    for (const select::Run& run : runs)
        spare_ends.push_back(std::min(run.frames.end + 2, std::ssize(views)));
    RunPicker picker(runs, spare_ends, by_shot);
    Frames frames;
    for (std::size_t at = 0; at < views.size(); at += 7) {
        const auto take = views.subspan(at, std::min<std::size_t>(7, views.size() - at));
        std::ranges::copy(picker.add({take}), std::back_inserter(frames));
    }
    EXPECT_TRUE(std::ranges::equal(frames, picker.finish(), {}, {}, &Pick::frame));
    return frames;
}

TEST(RunPicker, PicksTheSharpestOfThePictureThatFillsEachRun) {
    std::vector<View> views = slides(40, 10);
    views[9].sharpness = 1.05F;
    views[9].at_hand = true;
    views[16].sharpness = views[35].sharpness = 1.3F;
    views[25].sharpness = 3;  // In no run.
    EXPECT_EQ(pick({{{8, 21}}, {{33, 40}}}, views), (Frames{16, 35}));
}

TEST(RunPicker, LeavesOutARunThatRepeatsAnEarlierOne) {
    std::vector<View> views = slides(30, 10);
    views[25] = view_of(25, 0);
    EXPECT_EQ(pick({{{2, 3}}, {{12, 13}}, {{25, 26}}}, views), (Frames{2, 12}));
}

TEST(RunPicker, GoesBeyondARunOnlyForWantOfAClearPicture) {
    std::vector<View> views = slides(40, 10);
    for (const int frame : {5, 6, 7, 20, 21, 22, 23}) views[frame].flawed = true;
    EXPECT_EQ(pick({{{5, 7}}, {{20, 22}}}, views), (Frames{8}));
}

TEST(RunPicker, BridgesATinyGapUnlessAShotBeginsInIt) {
    const std::vector<View> views = slides(21, 1);
    const Frames frames = pick({{{1, 3}}, {{4, 6}, true}, {{7, 8}, true}}, views);
    ASSERT_EQ(frames.size(), 2);
    EXPECT_EQ(frames.back(), 7);
}

TEST(RunPicker, ByShotARunGivesEachOfItsShotsAFrame) {
    const std::vector<View> views = slides(28, 7);
    EXPECT_EQ(pick({{{0, 21}}}, views).size(), 1);
    EXPECT_EQ(pick({{{0, 21}}}, views, true), (Frames{0, 7, 14}));
}

TEST(RunPicker, ACutInTheScoresCountsUnlessTheTakesHaveJustShownIt) {
    const std::vector<View> views = slides(30, 1);
    const auto count_with_cut_at = [&](std::int64_t cut) {
        RunPicker picker({{{0, cut - 1}}, {{cut, 30}, true, true}}, {30, 30}, true);
        return picker.add({views}).size();
    };
    EXPECT_EQ(count_with_cut_at(3), 1);
    EXPECT_EQ(count_with_cut_at(15), 2);
}

TEST(RunPicker, AVeryLongRunStandsForAllItsTime) {
    std::vector<View> views = slides(5000, 4000);
    RunPicker picker({{{0, 5000}}}, {5000});
    const Frames frames = picker.add({views});
    ASSERT_EQ(frames.size(), 1);
    EXPECT_LT(frames.front(), 4000);
    EXPECT_DOUBLE_EQ(picker.finish().front().seconds, 5000);
}

}  // namespace
}  // namespace keyreel::select
