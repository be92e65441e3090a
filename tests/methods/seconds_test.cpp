#include "methods/seconds.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <random>
#include <tuple>

#include "corpus.hpp"
#include "methods/features.hpp"
#include "methods/seconds_batches.hpp"

namespace keyreel::methods {
namespace {

Image plain_picture(int width, int level) {
    Image picture(width, 6 / width);
    std::ranges::fill(picture.pixels, level);
    return picture;
}

TEST(PictureBatches, MeasureEachNewPictureOnceAndGiveResultsInOrder) {
    // A picture's level, and that of the one before.
    using Levels = std::pair<int, int>;
    using Taken = std::tuple<std::int64_t, Levels, bool>;
    std::atomic<int> measured = 0;
    const auto measure = [&](const Image& before, std::span<const Image> pictures) {
        EXPECT_LE(pictures.size(), 3);
        std::vector<Levels> results;
        int earlier = before.pixels.empty() ? -1 : before.pixels[0];
        for (const Image& picture : pictures) {
            EXPECT_EQ(picture.width, pictures.front().width);
            results.emplace_back(picture.pixels[0], std::exchange(earlier, picture.pixels[0]));
            ++measured;
        }
        return results;
    };
    std::vector<Taken> taken;
    TaskPool pool(3);
    PictureBatches<Levels> batches(pool, 3, measure,
                                   [&](auto... result) { taken.emplace_back(result...); });

    std::mt19937 random(1);
    std::vector<Taken> expected;
    Levels levels{-1, -1};
    int last_width = 0;
    int new_pictures = 0;
    for (int frame = 0; frame < 300; ++frame) {
        const int width = random() % 8 == 0 ? 3 : 2;
        const auto level = static_cast<int>(random() % 3);
        const bool is_repeat = std::exchange(last_width, width) == width && level == levels.first;
        if (!is_repeat) levels = {level, levels.first};
        new_pictures += is_repeat ? 0 : 1;
        expected.emplace_back(frame, levels, is_repeat);
        batches.add(frame, plain_picture(width, level));
    }
    batches.finish();
    EXPECT_EQ(taken, expected);
    EXPECT_EQ(measured, new_pictures);
}

TEST(PictureBatches, PassOnAFailure) {
    TaskPool pool(2);
    PictureBatches<int> batches(
        pool, 1, [](const auto&...) -> std::vector<int> { throw InputError("failed"); },
        [](auto...) { ADD_FAILURE(); });
    batches.add(0, plain_picture(2, 0));
    EXPECT_THROW(batches.finish(), InputError);
}

TEST(SecondSets, HaveThePapersWidthsAndRefuseOtherOptions) {
    EXPECT_EQ(second_columns({.audio = true}, {}).size(), 136);
    EXPECT_EQ(second_columns({.visual = true}, {.object_rate = 0}).size(), 88);
    EXPECT_EQ(second_columns({.deep = true}, {.backbone = Backbone::vgg19}).back(), "deep_4095");
    for (const FusionOptions wrong : {FusionOptions{.object_rate = -1},
                                      {.object_rate = visual_rate + 1},
                                      {.backbone = Backbone{3}},
                                      {.features = Fused{4}}}) {
        EXPECT_FALSE(is_valid(wrong));
        EXPECT_THROW((void)second_columns({.deep = true}, wrong), OptionError);
    }
}

class SecondsOfFilm : public CorpusTest {
protected:
    RunOptions run{.from = Time{5, {1, 10}}, .to = Time{21, {1, 10}}};
    const FusionOptions no_objects{.object_rate = 0};

    [[nodiscard]] media::Video open() const { return {corpus / "videos/tears_of_steel.webm", run}; }
};

TEST_F(SecondsOfFilm, AreTheSameSideBySideAsAlone) {
    const SecondSets sets{.cues = true, .audio = true, .visual = true};
    media::Video video = open();
    const FeatureTable all = measure_seconds(video, sets, no_objects).table;
    EXPECT_TRUE(std::ranges::equal(all.columns(), second_columns(sets, no_objects), {},
                                   &FeatureTable::Column::name));

    std::int64_t decoded_for_one = 0;
    for (const FeatureSet set : {FeatureSet::audio, FeatureSet::automatic, FeatureSet::visual}) {
        media::Video again = open();
        const FeatureTable alone = measure(again, {set, false, no_objects}).table;
        EXPECT_TRUE(std::ranges::equal(alone.times(), all.times()));
        for (const auto& [name, values] : alone.columns()) {
            EXPECT_TRUE(std::ranges::equal(values, all[name])) << name;
        }
        decoded_for_one = again.summary_so_far().decoded_frames;
    }
    EXPECT_EQ(video.summary().decoded_frames, decoded_for_one);
}

TEST_F(SecondsOfFilm, StopWhenAsked) {
    std::stop_source stop;
    run.stop = stop.get_token();
    media::Video video = open();
    run.progress = [&](std::string_view, double) { stop.request_stop(); };
    EXPECT_THROW((void)measure_seconds(video, {.audio = true, .visual = true}, no_objects),
                 Cancelled);
}

}  // namespace
}  // namespace keyreel::methods
