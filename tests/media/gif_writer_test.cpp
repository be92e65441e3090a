#include "media/gif_writer.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <vector>

#include "media/video.hpp"
#include "scratch_folder.hpp"

namespace keyreel::media {
namespace {

constexpr int side = 96;

struct Played {
    std::vector<Image> pictures;
    double seconds = 0;
};

Played write_and_play(const std::vector<Image>& pictures, double seconds_each) {
    const ScratchFolder folder;
    const auto file = folder.path() / "test.gif";
    GifWriter writer(file, side, side);
    for (const Image& picture : pictures) writer.add(picture, seconds_each);
    writer.finish();

    const RunOptions run;
    Video video(file, run);
    Played played{.seconds = video.index().duration().seconds()};
    video.scan<Image>(
        {"", {every_frame(video.selection())}},
        [](const FrameSource& next_frame, const auto& emit) {
            while (const auto frame = next_frame()) emit(make_still(*frame), 0);
        },
        [&](Image&& picture) { played.pictures.push_back(std::move(picture)); });
    return played;
}

/// 200 colours in bands, at least 8 levels apart.
Image flat_colours(unsigned seed) {
    std::mt19937 random(seed);
    Image picture(side, side);
    for (int at = 0; at < std::ssize(picture.pixels); ++at) {
        const bool starts_band = at / 3 % (1 + (side * side / 200)) == 0;
        picture.pixels[at] = starts_band ? (random() % 32 * 8) + 3 : picture.pixels[at - 3];
    }
    return picture;
}

TEST(GifWriter, KeepsFewColoursExactlyAsTheyChange) {
    const std::vector pictures{flat_colours(1), flat_colours(1), flat_colours(2), flat_colours(1)};
    const Played played = write_and_play(pictures, 0.5);
    ASSERT_EQ(played.pictures.size(), pictures.size());
    for (std::size_t i = 0; i < pictures.size(); ++i) {
        EXPECT_EQ(played.pictures[i].pixels, pictures[i].pixels) << "picture " << i;
    }
}

TEST(GifWriter, ShowsGradientsWithoutBands) {
    Image gradient(side, side);
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            gradient.row(y)[3 * x] = x * 255 / side;
            gradient.row(y)[(3 * x) + 1] = y * 255 / side;
        }
    }
    const Image shown = write_and_play({gradient, gradient}, 1).pictures.at(0);
    // The eye takes the mean of near pixels. Undithered, steps of 16 levels are 4 levels off.
    double error = 0;
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x + 4 <= side; ++x) {
            int sum = 0;
            for (int i = 0; i < 4; ++i) {
                const int green = (3 * (x + i)) + 1;
                sum += shown.row(y)[green] - gradient.row(y)[green];
            }
            error += std::abs(sum / 4.0) / (side * (side - 3));
        }
    }
    EXPECT_LT(error, 3);
}

TEST(GifWriter, KeepsTheTotalTimeOfPicturesTooBriefForBrowsers) {
    const Played played = write_and_play(std::vector(120, flat_colours(1)), 1.0 / 120);
    EXPECT_EQ(played.pictures.size(), 50);
    EXPECT_NEAR(played.seconds, 1, 0.011);
}

TEST(GifWriter, ReportsAFileThatCannotBeWritten) {
    const ScratchFolder folder;
    EXPECT_THROW(GifWriter(folder.path() / "missing/test.gif", side, side), OutputError);
}

}  // namespace
}  // namespace keyreel::media
