// The protocols that look at pictures, on videos of plain colours.

#include "evaluate/looks.hpp"

#include "evaluate/judging.hpp"
#include "keyreel/error.hpp"
#include "output/image_file.hpp"
#include "scratch_folder.hpp"

namespace keyreel::evaluate {
namespace {

using Colour = std::array<std::uint8_t, 3>;

// Each lies well within its range of hues.
constexpr Colour orange{200, 112, 0};
constexpr Colour green{0, 200, 12};
constexpr Colour blue{0, 88, 200};
constexpr Colour pink{200, 0, 188};

Image plain(Colour colour) {
    Image image(64, 48);
    for (std::size_t i = 0; i < image.pixels.size(); ++i) image.pixels[i] = colour[i % 3];
    return image;
}

TEST(Hues, FallInSixteenthsOfTheCircle) {
    const std::vector<std::pair<Colour, int>> bins{
        {{90, 90, 90}, 0}, {{255, 0, 0}, 0}, {orange, 1}, {{255, 255, 0}, 2},
        {green, 5},        {{0, 99, 99}, 8}, {blue, 9},   {{0, 0, 9}, 10},
        {pink, 13},        {{255, 0, 1}, 15}};
    for (const auto& [colour, bin] : bins) EXPECT_EQ(hues_of(plain(colour))[bin], 1) << bin;
}

TEST(Hues, MatchUnderADistanceOfAHalfAndOnlyOnce) {
    const std::vector<Hues> twice{{1, 0}, {1, 0}};
    EXPECT_EQ(count_matches(twice, std::vector<Hues>{{0.76F, 0.24F}}), 1);
    EXPECT_EQ(count_matches(twice, std::vector<Hues>{{0.75F, 0.25F}}), 0);
    EXPECT_EQ(count_matches(twice, std::vector<Hues>(3, {1, 0})), 2);
}

/// Orange, green, blue and pink, for three seconds each.
class Slides : public testing::Test {
protected:
    Slides() { write_slides(file, {plain(orange), plain(green), plain(blue), plain(pink)}, 30); }

    /// Key frame labels of people who chose these colours.
    datasets::LabelledVideo chosen_by(const std::vector<std::vector<Colour>>& people) {
        auto video = labelled(LabelKind::keyframes, std::vector(people.size(), Frames(120)), 0.1);
        for (const auto& colours : people) {
            auto& files = video.labels.pictures.emplace_back();
            for (const Colour colour : colours) {
                files.push_back(folder.path() / (std::to_string(pictures++) + ".jpg"));
                create_file(files.back(), output::encode_image(plain(colour), ImageFormat::jpg));
            }
        }
        return video;
    }

    ScratchFolder folder;
    std::filesystem::path file = folder.path() / "slides.mp4";
    int pictures = 0;
};

TEST_F(Slides, HaveTheSameSegmentsForAllLabelsAndThreads) {
    const FeatureTable sampled = measure_looks(file, LabelKind::grades, {.threads = 1});
    const FeatureTable whole = measure_looks(file, LabelKind::keyframes, {.threads = 3});
    EXPECT_EQ(sampled.rows(), 24);
    EXPECT_EQ(whole.rows(), 120);
    EXPECT_EQ(segment_starts(sampled), (std::vector{3.0, 6.0, 9.0}));
    EXPECT_EQ(segment_starts(whole), segment_starts(sampled));

    // Labels that go on for longer leave room for one slide.
    const auto video = labelled(LabelKind::choices, {marked(500, {{75, 150}})}, 0.04);
    const Judge judge(video, false, sampled);
    EXPECT_TRUE(are_near(score_rows(judge, Protocol::keyshot, {0.2F, 0.9F, 0.1F}, 3), {1}));
}

TEST_F(Slides, GiveTheHuesOfTheVeryFrameAtAKeyFramesTime) {
    const auto video = chosen_by({{orange, green}, {green}, {}});
    const Judge judge(video, false, measure_looks(file, LabelKind::keyframes, {}));
    const auto score = [&](std::vector<double> times) {
        return judge.score(Protocol::cus, {.keyframes = std::move(times)});
    };
    EXPECT_TRUE(are_near(score({2.95, 3.0}), {5. / 6, 1, 0.5}));
    EXPECT_TRUE(are_near(score({3.0, 5.9}), {7. / 12, 0.75, 0.75}));
    EXPECT_TRUE(are_near(score({6.0, 99}), {0, 0, 1.5}));
    EXPECT_TRUE(are_near(score({}), {0, 0, 0}));
    EXPECT_TRUE(are_near(judge.score(Protocol::cus, Baseline::evenly_spaced, 0), {7. / 12}));
    EXPECT_TRUE(are_near(judge.score(Protocol::cus, Baseline::keep_all, 0),
                         {(2. / 122) + (1. / 121), 1, 89}));
}

TEST_F(Slides, AreNotNeededToComparePeople) {
    const auto video = chosen_by({{orange, green}, {green}});
    const Judge judge(video, false, {});
    EXPECT_TRUE(are_near(judge.score(Protocol::cus, Baseline::people, 0), {2. / 3, 0.75, 0.5}));
    EXPECT_FALSE(judge.score(Protocol::cus, {.keyframes = {1.0}}));
}

TEST_F(Slides, ADamagedPictureIsNamed) {
    const auto video = chosen_by({{orange}, {green}});
    std::filesystem::resize_file(video.labels.pictures[1][0], 20);
    try {
        std::ignore = Judge(video, false, {}).score(Protocol::cus, Baseline::people, 0);
        ADD_FAILURE() << "no error";
    } catch (const InputError& error) {
        EXPECT_TRUE(std::string(error.what()).starts_with(video.labels.pictures[1][0].string()));
    }
}

}  // namespace
}  // namespace keyreel::evaluate
