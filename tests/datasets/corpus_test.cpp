// The published sets, against what their files and papers state.

#include <gtest/gtest.h>

#include <algorithm>

#include "corpus.hpp"
#include "datasets/dataset.hpp"

namespace keyreel::datasets {
namespace {

class Corpus : public CorpusTest {
protected:
    static const LabelledVideo& named(const Dataset& dataset, std::string_view name) {
        return dataset.videos.at(std::ranges::find(dataset.videos, name, &LabelledVideo::name) -
                                 dataset.videos.begin());
    }
};

TEST_F(Corpus, TvsumKeepsTheLabelsOfMissingVideos) {
    const Dataset dataset = read_dataset(corpus / "tvsum/video", {});
    EXPECT_EQ(dataset.videos.size(), 50);
    EXPECT_EQ(dataset.missing.size(), 10);
    EXPECT_EQ(dataset.warnings, std::vector<std::string>());
    const LabelledVideo& first = named(dataset, "AwmHb44_ouw");
    EXPECT_EQ(first.aliases, std::vector<std::string>{"video_1"});
    EXPECT_EQ(first.labels.people.rows, 20);
    EXPECT_EQ(first.labels.people.columns, 10597);
    EXPECT_NEAR(first.labels.frame_seconds * 10597, 353.593, 1e-9);
}

TEST_F(Corpus, SummeAgreesWithItsFeatureFile) {
    const Dataset labels = read_dataset(corpus / "summe", {});
    const Dataset stored = read_dataset(corpus / "summe/summe_places365.h5", {});
    EXPECT_EQ(labels.layout, "SumMe");
    EXPECT_TRUE(labels.best_person && stored.best_person);
    EXPECT_EQ(labels.missing.size(), 24);
    EXPECT_EQ(labels.warnings, std::vector<std::string>());
    ASSERT_EQ(labels.videos.size(), 25);
    for (const LabelledVideo& video : labels.videos) {
        const LabelledVideo& other = named(stored, video.name);
        EXPECT_EQ(video.aliases, other.aliases);
        EXPECT_EQ(video.segments, other.segments);
        EXPECT_TRUE(video.labels.people.values == other.labels.people.values) << video.name;
    }
    const LabelledVideo& first = named(stored, "Air_Force_One");
    EXPECT_EQ(first.segments.at(1), (FrameRange{245, 474}));
    EXPECT_NEAR(first.features.value_or(FeatureTable({}))["stored_1"][0], 2.248, 1e-3);

    for (const char* file : {"summe/splits.json", "summe/splits_dsnet.yml"}) {
        const std::vector<Split> splits = read_splits(corpus / file, labels);
        ASSERT_EQ(splits.size(), 5);
        EXPECT_EQ(splits.back().train.size(), 20);
        EXPECT_EQ(splits.back().test, read_splits(corpus / file, stored).back().test);
    }
}

TEST_F(Corpus, OvpAndTheMatchingExampleHaveFivePeople) {
    const Dataset ovp = read_dataset(corpus / "ovp", {});
    EXPECT_EQ(ovp.missing, (std::vector<std::string>{"v21", "v22", "v23"}));
    EXPECT_EQ(ovp.videos.front().labels.people.row(0)[120], 1);
    EXPECT_EQ(ovp.videos.front().labels.pictures.size(), 5);
    EXPECT_EQ(read_dataset(corpus / "cus", {}).videos.back().labels.pictures.size(), 5);
}

}  // namespace
}  // namespace keyreel::datasets
