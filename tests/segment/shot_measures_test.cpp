#include "segment/shot_measures.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "segment/blend_change.hpp"
#include "segment/scenes.hpp"
#include "segment/shot_pattern.hpp"

namespace keyreel::segment {
namespace {

using namespace test;

Thumbnail sorted(Thumbnail picture) {
    std::ranges::sort(picture.luma);
    std::ranges::sort(picture.cb);
    std::ranges::sort(picture.cr);
    return picture;
}

TEST(ShotMeasures, DifferenceAddsLumaAndChroma) {
    EXPECT_FLOAT_EQ(difference(plain(10, 100, 100), plain(40, 104, 92)), 30 + 6);
}

TEST(ShotMeasures, PaletteDistanceIsTheDifferenceOfSortedCells) {
    for (unsigned seed = 0; seed < 10; ++seed) {
        const Thumbnail a = Scene(seed).view();
        const Thumbnail b = Scene(seed + 100).view();
        EXPECT_FLOAT_EQ(palette_distance(a, b), difference(sorted(a), sorted(b)));
    }
}

TEST(ShotMeasures, BarsMustBeInBothPictures) {
    const Thumbnail full = Scene(1).view();
    EXPECT_EQ(inside_bars(pillarboxed(full), pillarboxed(full)).cells(), 22 * 36);
    EXPECT_EQ(inside_bars(letterboxed(full), plain(0)).cells(), 64 * 26);
    EXPECT_EQ(inside_bars(letterboxed(full), full).cells(), 64 * 36);
    EXPECT_EQ(inside_bars(plain(0), plain(0)).cells(), 64 * 36);
}

TEST(PatternMismatch, IgnoresMotionAndLightButNotAnotherScene) {
    for (unsigned seed = 0; seed < 10; ++seed) {
        const Scene scene(seed);
        const Thumbnail moved = scene.view(1.1 * seed, -0.7 * seed);
        EXPECT_LT(pattern_mismatch(scene.view(), mixed(moved, plain(0), 0.5)), 0.2) << seed;
        EXPECT_GT(pattern_mismatch(scene.view(), Scene(seed + 100).view()), different_scenes);
    }
}

TEST(Change, AMixHappensInPlaceAndAPanDoesNot) {
    const auto share_in_place = [](const Thumbnail& from, const Thumbnail& to) {
        const Change whole = Change::whole(from, to).centred({});
        return Change::in_place(from, to).along(whole) / whole.along(whole);
    };
    const Scene scene(1);
    EXPECT_GT(share_in_place(scene.view(), mixed(scene.view(), Scene(2).view(), 0.2)), 0.8);
    EXPECT_LT(share_in_place(scene.view(), scene.view(1, 0.5)), 0.3);
}

}  // namespace
}  // namespace keyreel::segment
