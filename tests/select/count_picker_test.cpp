#include "select/count_picker.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "select/views.hpp"

namespace keyreel::select {
namespace {

TEST(CountPicker, GivesTheCountFromAllOfAVideoLongerThanItsPool) {
    constexpr int length = 1600;
    CountPicker picker(600);
    for (int frame = 0; frame < length; ++frame) {
        const View view = view_of(frame, frame);
        picker.add({.views = {&view, 1}});
    }
    const auto picks = picker.finish();
    ASSERT_EQ(picks.size(), 600);
    EXPECT_EQ(std::ranges::adjacent_find(picks, std::greater_equal{}, &Pick::frame), picks.end());
    EXPECT_LT(picks.front().frame, length / 20);
    EXPECT_GT(picks.back().frame, length - (length / 20));
    double seconds = 0;
    for (const Pick& pick : picks) seconds += pick.seconds;
    EXPECT_DOUBLE_EQ(seconds, length);
}

TEST(CountPicker, PicksNoRepeatAndNoFlawedView) {
    std::vector<View> views;
    for (int frame = 0; frame < 40; ++frame) {
        views.push_back(view_of(frame, frame % 5));
        views.back().flawed = frame % 5 == 4;
    }
    CountPicker picker(10);
    picker.add({.views = views});
    std::vector<std::int64_t> pictures;
    for (const Pick& pick : picker.finish()) pictures.push_back(pick.frame % 5);
    std::ranges::sort(pictures);
    EXPECT_EQ(pictures, (std::vector<std::int64_t>{0, 1, 2, 3}));
}

TEST(CountPicker, PicksAmongTheViewsOfMostWorth) {
    CountPicker picker(4);
    for (int frame = 0; frame < 60; ++frame) {
        View view = view_of(frame, frame);
        view.worth = frame % 10 == 7 ? 1 : 0.01F;
        picker.add({.views = {&view, 1}});
    }
    const auto picks = picker.finish();
    ASSERT_EQ(picks.size(), 4);
    for (const Pick& pick : picks) EXPECT_EQ(pick.frame % 10, 7);
}

}  // namespace
}  // namespace keyreel::select
