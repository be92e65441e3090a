#include "output/storyboard.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "scratch_folder.hpp"

namespace keyreel::output {
namespace {

/// The mean of `image` over the area that pixel (x, y) covers at `size`.
double area_mean(const Image& image, Size size, int x, int y, int channel) {
    const auto overlap = [](int old_cell, int new_cell, double scale) {
        return std::max(0.0, std::min(old_cell + 1.0, (new_cell + 1) * scale) -
                                 std::max<double>(old_cell, new_cell * scale)) /
               scale;
    };
    double sum = 0;
    for (int row = 0; row < image.height; ++row) {
        for (int column = 0; column < image.width; ++column) {
            sum += overlap(row, y, 1.0 * image.height / size.height) *
                   overlap(column, x, 1.0 * image.width / size.width) *
                   image.row(row)[(column * Image::channels) + channel];
        }
    }
    return sum;
}

TEST(Resize, GivesAreaMeansAtAnySize) {
    std::mt19937 random(1);
    std::uniform_int_distribution side(1, 20);
    for (int trial = 0; trial < 100; ++trial) {
        Image image(side(random), side(random));
        std::ranges::generate(image.pixels, std::ref(random));
        const Size size{side(random), side(random)};
        const Image resized = resize(image, size);
        for (int i = 0; i < std::ssize(resized.pixels); ++i) {
            const int pixel = i / Image::channels;
            ASSERT_NEAR(resized.pixels[i],
                        area_mean(image, size, pixel % size.width, pixel / size.width, i % 3), 3);
        }
    }
}

TEST(Typesetter, SetsAnyBytesWithinTheWidth) {
    Typesetter typesetter;
    for (const std::string& text : {std::string("trip"), std::string("رحلة"), std::string("旅行"),
                                    std::string("a\xff\n<b>"), std::string(300, 'W')}) {
        const Mask mask = typesetter.set(text, 20, 200);
        EXPECT_LE(mask.size.width, 200);
        EXPECT_LT(mask.size.height, 40);
        EXPECT_GT(std::ranges::max(mask.ink), 128);
    }
}

TEST(Grid, SuitsTheCountAndTheShape) {
    EXPECT_EQ(grid_columns(1, {332, 220}), 1);
    EXPECT_EQ(grid_columns(6, {332, 220}), 3);
    EXPECT_EQ(grid_columns(16, {332, 220}), 4);
    EXPECT_EQ(grid_columns(16, {192, 360}), 8);
}

/// The pages for `count` stills, each of a green that encodes its frame, added in random order.
std::vector<Image> draw_pages(int count, Size size, unsigned seed) {
    const ScratchFolder scratch;
    Storyboard storyboard("trip.mp4", scratch.path());
    std::vector<Keyframe> keyframes(count);
    for (int frame = 0; frame < count; ++frame) keyframes[frame] = {{frame, {1, 1}}, frame};
    std::vector<Keyframe> shuffled = keyframes;
    std::ranges::shuffle(shuffled, std::mt19937(seed));
    for (const Keyframe& keyframe : shuffled) {
        const auto green = static_cast<std::uint8_t>(keyframe.frame % 16 * 16);
        storyboard.add(keyframe.frame, filled_image(size, {255, green, 0}));
    }
    std::vector<Image> pages(Storyboard::page_count(count));
    for (std::size_t page = 0; page < pages.size(); ++page) {
        pages[page] = storyboard.draw({}, keyframes, page);
    }
    return pages;
}

/// The codes of the tiles on `page` in reading order, taken ten pixels below each row's top.
void read_tiles(const Image& page, std::vector<int>& codes) {
    const auto in_tile = [&](int x, int y) {
        const std::uint8_t* pixel = page.row(y) + (x * Image::channels);
        return pixel[0] > 240 && pixel[2] < 10;
    };
    for (int y = 11; y < page.height; ++y) {
        if (!in_tile(60, y - 10) || in_tile(60, y - 11)) continue;
        for (int x = 1; x < page.width; ++x) {
            if (in_tile(x, y) && !in_tile(x - 1, y))
                codes.push_back((page.row(y)[(x * 3) + 1] + 8) / 16);
        }
    }
}

TEST(Storyboard, ShowsEveryStillOnceInOrder) {
    for (const int count : {1, 4, 5, 7, 60, 61, 125}) {
        std::vector<int> codes;
        for (const Image& page :
             draw_pages(count, count % 2 == 0 ? Size{32, 18} : Size{18, 32}, 1)) {
            read_tiles(page, codes);
        }
        std::vector<int> expected(count);
        for (int frame = 0; frame < count; ++frame) expected[frame] = frame % 16;
        EXPECT_EQ(codes, expected) << count << " stills";
    }
}

TEST(Storyboard, DoesNotDependOnTheOrderOfArrival) {
    for (const int count : {3, 125}) {
        EXPECT_TRUE(draw_pages(count, {32, 18}, 1)[0].pixels ==
                    draw_pages(count, {32, 18}, 2)[0].pixels);
    }
}

TEST(Storyboard, StaysSmallForExtremeShapes) {
    for (const Size size : {Size{16'384, 2}, Size{2, 16'384}, Size{1, 1}}) {
        const Image page = draw_pages(6, size, 1).at(0);
        EXPECT_LT(std::max(page.width, page.height), 3000);
    }
}

}  // namespace
}  // namespace keyreel::output
