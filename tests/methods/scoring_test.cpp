#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "features/cues.hpp"
#include "keyreel/error.hpp"
#include "learn/model.hpp"
#include "methods/features.hpp"

namespace keyreel::methods {
namespace {

std::vector<std::string> cues() { return {features::cue_names.begin(), features::cue_names.end()}; }

std::vector<std::string> cues_reversed() {
    return {features::cue_names.rbegin(), features::cue_names.rend()};
}

FeatureTable table_of(const std::vector<std::string>& columns) {
    std::mt19937 random(1);
    std::vector<double> times(40);
    std::iota(times.begin(), times.end(), 0);
    FeatureTable table(times);
    for (const std::string& name : columns) {
        std::vector<float> values(times.size());
        for (float& value : values) value = std::uniform_real_distribution<float>()(random);
        table.add(name, values);
    }
    return table;
}

Model model_of(const learn::Inputs& inputs) {
    learn::Example example{to_matrix(table_of(inputs.columns)), std::vector<float>(40)};
    std::fill_n(example.targets.begin(), 10, 1);
    return Model(learn::train({.learner = Learner::naive_bayes}, inputs, {&example, 1}, {}));
}

/// The file isn't there, so an OptionError shows that it was not opened.
void expect_refusal(const Model& model, std::optional<Method> method, const std::string& cause) {
    const Sections sections{.skim = SkimOptions{}, .method = method, .model = model};
    try {
        (void)analyse("no such video.mp4", sections);
        FAIL();
    } catch (const OptionError& error) {
        EXPECT_TRUE(std::string(error.what()).find(cause) != std::string::npos) << error.what();
    }
}

TEST(Scoring, AModelThatDoesNotFitIsRefusedBeforeAVideoIsOpened) {
    expect_refusal(model_of({FeatureOptions{}, cues()}), Method::coding, "is for method auto");
    expect_refusal(model_of({std::nullopt, cues()}), {}, "stored features");
    expect_refusal(model_of({FeatureOptions{}, cues_reversed()}), {}, "other features");
}

TEST(Scoring, ATableMustHaveTheModelsColumns) {
    const Model model = model_of({FeatureOptions{}, cues()});
    EXPECT_EQ(score(table_of(cues()), Method::automatic, model, 1).values.size(), 40);
    EXPECT_THROW((void)score(table_of(cues_reversed()), Method::automatic, model, 1), OptionError);
}

TEST(Scoring, WithoutLabelsTheBestFifteenPercentAreChosen) {
    const Scores scores = score(table_of(cues()), Method::automatic, {}, 1);
    std::vector<float> sorted = scores.values;
    std::ranges::sort(sorted);
    for (std::size_t row = 0; row < sorted.size(); ++row) {
        EXPECT_EQ(scores.chosen[row], scores.values[row] >= sorted[34]);
    }
}

}  // namespace
}  // namespace keyreel::methods
