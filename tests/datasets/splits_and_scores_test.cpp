#include <fmt/ranges.h>
#include <numeric>

#include "datasets/set_folder.hpp"

namespace keyreel::datasets {
namespace {

using Places = std::vector<std::size_t>;

/// Three videos of 40, 60 and 101 seconds, at 25, 30 and 25 frames a second.
class WithVideos : public SetFolder {
protected:
    void SetUp() override {
        const auto add = [&](const char* name, const char* key, int seconds, int rate) {
            dataset.videos.push_back(
                {.name = name,
                 .aliases = {key},
                 .labels = {.frame_seconds = 1.0 / rate, .people = Matrix(1, seconds * rate)}});
        };
        add("Bike Polo", "video_3", 40, 25);
        add("Jumps", "video_1", 60, 30);
        add("day/trip.mp4", "video_2", 101, 25);
    }

    Dataset dataset{.layout = "SumMe", .left_out = {"gone.mp4"}};
};

class Splits : public WithVideos {
protected:
    [[nodiscard]] std::vector<Split> splits(const std::string& name, std::string_view text) const {
        write(name, text);
        return read_splits(path(name), dataset);
    }

    [[nodiscard]] auto is_refused(std::string_view text, std::string_view cause) const {
        return refuses([&] { return splits("s.yaml", text); }, cause);
    }
};

TEST_F(Splits, ComeAsJsonOrYamlByKeyOrName) {
    for (const auto& [name, text] : {
             std::pair{"s.json",
                       R"([{"train_keys": ["video_2", "video_1"], "test_keys": ["video_3"]}])"},
             {"s.JSON",
              R"({"train": ["TRIP", "Jumps.mp4", "gone", "Jumps"], "test": ["Bike_Polo"],})"},
             {"s.yml",
              "- test_keys:\n  - ../d/summe.h5/video_3\n  train_keys:\n  - ../d/summe.h5/video_1\n"
              "  - ../d/summe.h5/video_2\n"},
         }) {
        const std::vector<Split> found = splits(name, text);
        ASSERT_EQ(found.size(), 1);
        EXPECT_EQ(found[0].train, (Places{1, 2})) << text;
        EXPECT_EQ(found[0].test, Places{0}) << text;
    }
}

TEST_F(Splits, NeverLeakOrGuess) {
    for (const auto& [text, cause] : {
             std::pair{"- {train: [Jumps], test: [video_1]}", "split 1: Jumps is in both"},
             {"- {train: [Jumps], test: [video_9]}", "has no video 'video_9'"},
             {"- {train: [Jumps], test: [gone]}", "'test_keys' names no video that is there"},
             {"- {train: [Jumps]}", "has no list 'test_keys'"},
             {"- {train: [a.h5/video_1, b.h5/video_2], test: [a.h5/video_3]}",
              "both a.h5 and b.h5"},
             {"- {train: [tvsum.h5/video_1], test: [tvsum.h5/video_2]}",
              "but the data set is SumMe"},
             {"- {train: [Jumps], test: [trip], test: [video_3]}", "\"test\" is given twice"},
             {"", "expected a list of splits"},
             {"- train: [\n", "line 2: not valid YAML"},
             {"&a [*a]", "nested too deeply"},
         }) {
        EXPECT_TRUE(is_refused(text, cause));
    }
}

TEST_F(Splits, OfOneSetAreRefusedOnAnothersFeatureFile) {
    const std::string text = "- {train: [d/summe.h5/video_1], test: [d/summe.h5/video_2]}";
    dataset.layout = "HDF5";
    dataset.store_name = "eccv16_dataset_tvsum_google_pool5.h5";
    EXPECT_TRUE(is_refused(text, "is for summe.h5, but the data set is TVSum"));
    dataset.store_name = "mine.h5";
    EXPECT_EQ(splits("s.yaml", text).size(), 1);
}

class OutsideScores : public WithVideos {
protected:
    /// The table of each video, empty if it has none.
    [[nodiscard]] std::vector<FeatureTable> scores(const std::string& name,
                                                   std::string_view text) const {
        write(name, text);
        std::vector<FeatureTable> tables;
        for (const auto& table : read_scores(path(name), dataset)) {
            tables.push_back(table.value_or(FeatureTable({})));
        }
        return tables;
    }

    [[nodiscard]] auto is_refused(const std::string& name, std::string_view text,
                                  std::string_view cause) const {
        return refuses([&] { return scores(name, text); }, cause);
    }

    /// Rising scores, so many for each video.
    [[nodiscard]] std::vector<FeatureTable> counted(const Places& counts) const {
        Names entries;
        for (const std::size_t count : counts) {
            std::vector<int> values(count);
            std::iota(values.begin(), values.end(), -7);
            entries.push_back(
                fmt::format("\"{}\": {}", dataset.videos[entries.size()].aliases[0], values));
        }
        return scores("s.json", fmt::format("{{{}}}", fmt::join(entries, ",")));
    }

    static std::string printed(const FeatureTable& table) {
        return fmt::format("{} {}", table.times(), table["score"]);
    }
};

TEST_F(OutsideScores, ListsGetTheStepThatTheyShare) {
    using Steps = std::vector<double>;
    for (const auto& [counts, steps] : {
             std::pair{Places{1000, 1800, 2525}, Steps{0.04, 1.0 / 30, 0.04}},
             {{1001, 1800, 2524}, {0.04, 1.0 / 30, 0.04}},
             {{67, 120, 169}, {0.6, 0.5, 0.6}},
             {{20, 30, 51}, {2, 2, 2}},
             {{120, 180, 303}, {1.0 / 3, 1.0 / 3, 1.0 / 3}},
             {{100, 100, 100}, {0.4, 0.6, 1.01}},
         }) {
        const std::vector<FeatureTable> tables = counted(counts);
        for (std::size_t video = 0; video < tables.size(); ++video) {
            EXPECT_NEAR(tables[video].times().back(), steps[video] * (counts[video] - 1), 1e-9);
            EXPECT_EQ(tables[video]["score"].front(), 0);
            EXPECT_EQ(tables[video]["score"].back(), 1);
        }
    }
    EXPECT_TRUE(
        refuses([&] { return counted({1000, 1700, 2525}); },
                "video_1: has 1700 scores for 1800 frames; expected 1800, one for each frame"));
    EXPECT_TRUE(refuses([&] { return counted({40, 60, 90}); }, "expected 101, one for every 1 s"));
}

TEST_F(OutsideScores, ListsFollowStoredPicks) {
    for (LabelledVideo& video : dataset.videos) video.features.emplace(std::vector{0.0, 1.0, 30.0});
    EXPECT_EQ(printed(counted({3, 3})[1]), "[0, 1, 30] [0, 0.5, 1]");
    EXPECT_EQ(counted({3, 3})[2].rows(), 0);
    EXPECT_TRUE(refuses([&] { return counted({3, 3, 2}); }, "expected 3, one for each pick"));
}

TEST_F(OutsideScores, ComeOnAnyScaleAndInAnyWrapping) {
    for (const auto& [name, text] : {
             std::pair{"s.json", R"({"Jumps": [-1e308, 1e308, 0], "gone": [1]})"},
             {"s.json", R"({"jumps.mp4": [[0, 6, 3]]})"},
             {"s.json", R"({"video_1": {"gtscore": [0], "score": [[0], [6], [3]]}})"},
             {"s.csv", "video,time,score\nJumps,40,2e-3\nJumps,0,-0.002\nJumps,20,0.006\n"},
             {"s.csv",
              "Score;Time;Video\r\n0;0;video_1\r\n1,250;0:20;video_1\r\n0,625;40,0;video_1"},
         }) {
        EXPECT_EQ(printed(scores(name, text)[1]), "[0, 20, 40] [0, 1, 0.5]") << text;
    }
}

TEST_F(OutsideScores, KeepTheirRatiosUnlessSomeAreNegative) {
    for (const auto& [given, kept] : {std::pair{"[0.4, 0.6]", "[0.4, 0.6]"},
                                      {"[2, 8]", "[0.25, 1]"},
                                      {"[-1, 3]", "[0, 1]"},
                                      {"[1, 1]", "[1, 1]"},
                                      {"[0, 0]", "[0, 0]"},
                                      {"[7, 7]", "[7, 7]"}}) {
        EXPECT_EQ(printed(scores("s.json", fmt::format(R"({{"Jumps": {}}})", given))[1]),
                  std::string("[0, 30] ") + kept);
    }
}

TEST_F(OutsideScores, FaultsAreNamed) {
    for (const auto& [text, cause] : {
             std::pair{R"({"Jumps": [1, NaN]})", "line 1, column 15: NaN or Infinity"},
             {R"({"Jumps": [1, -Infinity]})", "NaN or Infinity"},
             {R"({"Jumps": [1, null]})", "Jumps: score 2 is null"},
             {R"({"Jumps": []})", "Jumps: expected a list of scores"},
             {R"({"Leaps": [1, 2]})", "has no video 'Leaps'"},
             {R"({"Jumps": [1, 2], "video_1": [1, 2]})", "are the same video"},
             {"[1, 2]", "expected scores by video"},
             {"{}", "has no scores"},
         }) {
        EXPECT_TRUE(is_refused("s.json", text, cause));
    }
    for (const auto& [row, cause] : {
             std::pair{"Jumps;1;nan", "line 3: the score 'nan' is not a finite number"},
             {"Jumps;1;1,500", "line 3: the score '1,500' could be"},
             {"Jumps;0;2", "line 3: an earlier line has another score"},
             {"Jumps;1799;2", "line 3: 1799 s is beyond the 60.0 s"},
             {"Leaps;1;2", "line 3: the data set has no video 'Leaps'"},
         }) {
        const std::string text = std::string("video;time;score\nJumps;0;1\n") + row;
        EXPECT_TRUE(is_refused("s.csv", text, cause));
    }
}

}  // namespace
}  // namespace keyreel::datasets
