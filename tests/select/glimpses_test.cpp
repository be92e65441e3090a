#include "select/glimpses.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace keyreel::select {
namespace {

TEST(Glimpses, TheSceneIsVacantAroundAMotionAndWhereThatShowsNextToNothing) {
    std::vector<View> views;
    for (const int cells : {0, 2, 300, 40, 0, 0, 4, 0}) {
        View& view = views.emplace_back(View{.frame = std::ssize(views)});
        view.thumbnail.luma.fill(100);
        std::fill_n(view.thumbnail.luma.begin(), cells, 250);
    }
    const auto in_motion = [](const View& view) { return view.frame % 5 != 0 && view.frame < 7; };
    EXPECT_EQ(find_vacant(views, in_motion),
              (std::vector{true, true, false, false, true, true, false, true}));
    EXPECT_EQ(find_vacant(views, [](const View&) { return false; }), std::vector(8, false));
}

}  // namespace
}  // namespace keyreel::select
