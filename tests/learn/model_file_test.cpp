#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "keyreel/error.hpp"
#include "learn/format_one.hpp"
#include "learn/made_rows.hpp"
#include "learn/model.hpp"
#include "learn/sigmoid.hpp"

namespace keyreel::learn {
namespace {

namespace fs = std::filesystem;

keyreel::Model trained(const Recipe& recipe, int threads = 1) {
    const std::vector<Example> videos{made::rows(150, 3, 1), made::rows(150, 3, 2)};
    const Inputs inputs{FeatureOptions{FeatureSet::coding, true}, {"a", "b, \"c\"", "größe"}};
    return keyreel::Model(train(recipe, inputs, videos, {.threads = threads}));
}

std::string saved(const keyreel::Model& model) {
    const ScratchFolder folder;
    model.save(folder.path() / "model");
    return read_file(folder.path() / "model");
}

/// Why a file with these bytes is refused, without its name. Empty if it opens.
std::string refusal(std::string_view bytes) {
    try {
        open_model(bytes);
        return "";
    } catch (const InputError& error) {
        constexpr std::string_view name = "stored.model: ";
        const std::string message = error.what();
        EXPECT_EQ(message.find('\n'), std::string::npos) << message;
        EXPECT_NE(message.find(name), std::string::npos) << message;
        return message.substr(message.find(name) + name.size());
    }
}

void expect_scores(const FormatOne& file, const Floats& rows, const std::vector<double>& expected) {
    Matrix features(rows.size() / 2, 2);
    features.values = rows;
    const Scores scores = predict(open_model(file.bytes()).content(), features, 1);
    ASSERT_EQ(scores.values.size(), expected.size());
    for (std::size_t row = 0; row < expected.size(); ++row) {
        EXPECT_NEAR(scores.values[row], expected[row], 1e-6) << "row " << row;
    }
}

FormatOne logistic() { return {"logistic", {{"slopes", Floats{2, -1}}, {"intercept", Floats{1}}}}; }

TEST(FormatOne, Logistic) { expect_scores(logistic(), {0, 0, 1, 5}, {sigmoid(1), sigmoid(-2)}); }

TEST(FormatOne, FusionOptions) {
    FormatOne file = logistic();
    file.settings["method"] = file.settings["features"] = "fusion";
    file.settings["fused"] = "context";
    file.settings["backbone"] = "dinov2-small";
    file.settings["object_rate"] = "2";
    const keyreel::Model model = open_model(saved(open_model(file.bytes())));
    EXPECT_EQ(
        model.content().inputs.features,
        (FeatureOptions{FeatureSet::fusion, false, {Fused::context, Backbone::dinov2_small, 2}}));
    file.settings["object_rate"] = "6";
    EXPECT_EQ(refusal(file.bytes()), "not a valid model: \"object_rate\" is missing or wrong");
}

TEST(FormatOne, NaiveBayes) {
    const FormatOne file("naive-bayes", {{"prior", Floats{0.2F}},
                                         {"means", Floats{0, 0, 1, 0}},
                                         {"deviations", Floats{1, 1, 1, 2}}});
    const double base = std::log(0.2 / 0.8 / 2);
    expect_scores(file, {0.5, 0, 1, 2}, {sigmoid(base), sigmoid(base + 0.5 + 1.5)});
}

TEST(FormatOne, Knn) {
    const FormatOne file("knn", {{"rows", Floats{0, 0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 1}},
                                 {"targets", Floats{0, 0, 0, 1, 1, 0.5}}});
    expect_scores(file, {0, 0, 5, 0}, {2.0 / 5, 2.5 / 5});
}

TEST(FormatOne, Trees) {
    // x < 1 ? (y < 2 ? 0.1 : 0.3) : 0.9, and a tree that always answers 0.5.
    const Weights two_trees{{"node_columns", Integers{0, 1, -1, -1, -1, -1}},
                            {"node_values", Floats{1, 2, 0.1F, 0.3F, 0.9F, 0.5F}}};
    const Floats rows{0, 0, 0, 2, 1, 0};
    for (const char* learner : {"tree", "forest", "balanced-forest"}) {
        expect_scores({learner, two_trees}, rows, {0.3, 0.4, 0.7});
    }
    expect_scores({"xgboost", two_trees}, rows, {sigmoid(0.6), sigmoid(0.8), sigmoid(1.4)});
}

TEST(FormatOne, SelectionAndScaler) {
    FormatOne file("logistic", {{"slopes", Floats{1}}, {"intercept", Floats{0}}});
    file.settings["stepwise"] = "true";
    file.arrays["selected"] = Integers{1};
    file.arrays["scaler.mean"] = Floats{10};
    file.arrays["scaler.deviation"] = Floats{2};
    file.arrays["scaler.limit"] = Floats{3};
    expect_scores(file, {7, 12, 7, -1000}, {sigmoid(1), sigmoid(-3)});
}

TEST(FormatOne, Subsamplers) {
    const Floats rows{1, 0, 2, 0, 0, 3, 0, 1};
    const double second = sigmoid(5);
    const double third = sigmoid(-2);
    const double last = sigmoid(0);
    FormatOne file = logistic();
    file.settings["subsampler"] = "cosine";
    file.arrays["subsampler.threshold"] = Floats{0.5};
    expect_scores(file, rows, {second, second, second, last});
    file.settings["subsampler"] = "activity";
    file.arrays["subsampler.threshold"] = Floats{2};
    expect_scores(file, rows, {third, third, third, third});
    file.settings["subsampler"] = "pca";
    file.arrays["subsampler.threshold"] = Floats{1};
    file.arrays["subsampler.direction"] = Floats{0, 1};
    expect_scores(file, rows, {second, second, third, last});
}

TEST(ModelFile, GivesBackTheSameModel) {
    const Matrix queries = made::rows(50, 3, 3).features;
    for (const Recipe& recipe :
         {Recipe{Method::coding, Learner::logistic, Subsampler::pca, true},
          Recipe{Method::coding, Learner::forest, Subsampler::cosine, false},
          Recipe{Method::coding, Learner::knn, Subsampler::activity, true}}) {
        const keyreel::Model model = trained(recipe);
        const keyreel::Model loaded = open_model(saved(model));
        EXPECT_EQ(loaded.method(), Method::coding);
        EXPECT_EQ(loaded.content().inputs.features, model.content().inputs.features);
        EXPECT_EQ(loaded.content().inputs.columns, model.content().inputs.columns);
        EXPECT_EQ(predict(loaded.content(), queries, 1).values,
                  predict(model.content(), queries, 1).values);
        EXPECT_EQ(loaded.fingerprint(), model.fingerprint());
        EXPECT_EQ(saved(loaded), saved(model));
    }
}

TEST(ModelFile, RemembersThatFeaturesWereADataSetsOwn) {
    FormatOne file = logistic();
    file.settings["features"] = "stored";
    EXPECT_FALSE(open_model(saved(open_model(file.bytes()))).content().inputs.features);
}

TEST(ModelFile, DependsOnTheTrainingAlone) {
    const Recipe recipe{Method::coding, Learner::forest, Subsampler::pca, true};
    EXPECT_EQ(saved(trained(recipe, 1)), saved(trained(recipe, 3)));
    EXPECT_NE(trained(recipe).fingerprint(), trained({Method::coding}).fingerprint());
}

TEST(ModelFile, SavingMakesFoldersAndReplacesOnlyWhenAsked) {
    const ScratchFolder folder;
    const fs::path file = folder.path() / "new" / "deep" / "model";
    const keyreel::Model first = open_model(logistic().bytes());
    const keyreel::Model second = trained({Method::coding, Learner::logistic});
    first.save(file);
    EXPECT_THROW(second.save(file), OutputError);
    EXPECT_EQ(keyreel::Model(file).fingerprint(), first.fingerprint());
    second.save(file, true);
    EXPECT_EQ(keyreel::Model(file).fingerprint(), second.fingerprint());

    EXPECT_THROW(second.save(file.parent_path(), true), OutputError);
    EXPECT_THROW(second.save(file / "under a file", true), OutputError);
    EXPECT_THROW(second.save(file.parent_path() / std::string(300, 'x')), OutputError);
    EXPECT_EQ(std::distance(fs::directory_iterator(file.parent_path()), {}), 1);
}

TEST(ModelFile, RefusesAFlippedBitOrAnEndAnywhere) {
    const std::string whole = saved(open_model(logistic().bytes()));
    for (std::size_t at = 0; at < whole.size(); at += 3) {
        std::string flipped = whole;
        flipped[at] ^= 1 << (at % 8);
        EXPECT_NE(refusal(flipped), "") << at;
        EXPECT_TRUE(refusal(whole.substr(0, at)).starts_with(at < 10 ? "not a" : "damaged")) << at;
    }
    EXPECT_TRUE(refusal(whole + '\n').starts_with("damaged"));
}

TEST(ModelFile, NamesFilesOfOtherKinds) {
    using namespace std::string_literals;
    for (const std::string& other :
         {"\x80\x04\x95\x0a\0\0\0\0\0\0\0}\x94\x8c\x01w\x94K\x01s."s, "\0\0\0 ftypisom\0\0\2\0"s,
          "{\n  \"schema\": 1,\n  \"source\": {}\n}"s, R"({"list":{"a":1}})"s, ""s}) {
        EXPECT_TRUE(refusal(other).starts_with("not a keyreel model")) << refusal(other);
    }
    const std::string foreign = R"({"w":{"dtype":"BF16","shape":[2,2],"data_offsets":[0,8]}})";
    EXPECT_TRUE(refusal(sealed(foreign, "")).starts_with("a safetensors file, but not"));

    const ScratchFolder folder;
    EXPECT_THROW(keyreel::Model(folder.path()), InputError);
    EXPECT_THROW(keyreel::Model(folder.path() / "missing"), InputError);
}

TEST(ModelFile, NamesALaterFormat) {
    FormatOne file = logistic();
    file.settings["keyreel_model"] = "2";
    EXPECT_TRUE(refusal(file.bytes()).starts_with("a model in format 2, from a later release"));
}

TEST(ModelFile, RefusesWrongSettingsUnderARightChecksum) {
    for (const auto& [name, text] : logistic().settings) {
        FormatOne file = logistic();
        file.settings[name] = "one\ntoo\nmany";
        EXPECT_TRUE(refusal(file.bytes()).starts_with("not a valid model")) << name;
        file.settings.erase(name);
        EXPECT_NE(refusal(file.bytes()), "") << name;
    }
    for (const auto& [name, text] : std::map<std::string, std::string>{{"keyreel_model", "1.5"},
                                                                       {"learner", "forest"},
                                                                       {"subsampler", "pca"},
                                                                       {"features", "coding"},
                                                                       {"columns", ""}}) {
        FormatOne file = logistic();
        file.settings[name] = text;
        EXPECT_TRUE(refusal(file.bytes()).starts_with("not a valid model")) << name;
    }
}

TEST(ModelFile, RefusesWrongArraysUnderARightChecksum) {
    const auto expect_refused = [](const std::string& name, const std::optional<Array>& array) {
        FormatOne file = logistic();
        file.arrays.erase(name);
        if (array) file.arrays[name] = *array;
        EXPECT_NE(refusal(file.bytes()).find(name.substr(name.find('.') + 1)), std::string::npos)
            << name;
    };
    for (const auto& [name, array] : logistic().arrays) {
        expect_refused(name, std::nullopt);
        expect_refused(name, Floats{1, 2, 3});
        expect_refused(name, Floats{1, std::numeric_limits<float>::quiet_NaN()});
        expect_refused(name, Integers{1, 1});
    }
    for (const Integers& selected : {Integers{}, {0}, {-1, 1}, {0, 2}, {1, 0}}) {
        expect_refused("selected", selected);
    }
    expect_refused("scaler.deviation", Floats{1, -1});
    expect_refused("scaler.limit", Floats{1, -1});
}

TEST(ModelFile, RefusesAHeaderThatMisplacesArrays) {
    for (const std::string& entry : {
             std::string(R"({"dtype":"F32","shape":[3],"data_offsets":[0,8]})"),
             std::string(R"({"dtype":"F32","shape":[1],"data_offsets":[4,8]})"),
             std::string(R"({"dtype":"F32","shape":[400],"data_offsets":[0,1600]})"),
             std::string(R"({"dtype":"F32","shape":[4611686018427387906],"data_offsets":[0,8]})"),
             std::string(R"({"dtype":"U8","shape":[8],"data_offsets":[-8,0]})"),
             std::string(R"({"dtype":"U8","shape":[8],"data_offsets":[8]})"),
             std::string(R"({"dtype":"pickle","shape":[8],"data_offsets":[0,8]})"),
             std::string(100'000, '[') + std::string(100'000, ']'),
         }) {
        const std::string header = R"({"__metadata__":{"keyreel_model":"1"},"w":)" + entry + '}';
        EXPECT_TRUE(refusal(sealed(header, "")).starts_with("damaged")) << entry.substr(0, 80);
    }
}

}  // namespace
}  // namespace keyreel::learn
