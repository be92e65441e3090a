#include "learn/trees.hpp"

#include <gtest/gtest.h>
#include <xgboost/c_api.h>

#include <map>
#include <numeric>

#include "keyreel/error.hpp"
#include "learn/each_instruction_set.hpp"
#include "learn/made_rows.hpp"
#include "learn/tree_growing.hpp"

namespace keyreel::learn {
namespace {

using made::Targets;

TEST(Bins, KeepOrderAndEqualityAndAreEvenlyFull) {
    Example example = made::rows(2000, 2, 1);
    for (std::size_t index = 0; index < example.features.rows; ++index) {
        const std::span<float> row = example.features.row(index);
        row[1] = std::round(row[1]);  // Few values, both zeros among them.
    }
    const auto columns = bin_columns(TrainingSet({&example, 1}), 20, 1, {});
    std::vector<std::map<float, Bin>> bin_of(2);
    for (std::size_t column = 0; column < 2; ++column) {
        for (std::size_t row = 0; row < example.features.rows; ++row) {
            const Bin bin = columns[column].bins[row];
            ASSERT_EQ(bin_of[column].emplace(example.features.row(row)[column], bin).first->second,
                      bin);
        }
        EXPECT_TRUE(std::ranges::is_sorted(bin_of[column], {}, [](auto to) { return to.second; }));
    }
    for (Bin bin = 0; bin < 20; ++bin) EXPECT_EQ(std::ranges::count(columns[0].bins, bin), 100);
    EXPECT_EQ(columns[1].bin_count, bin_of[1].size());
}

/// Checks a tree against a search of all splits, node by node.
struct Audit {
    using Rows = std::vector<std::size_t>;  ///< With repeats.

    const Example& example;
    TreeRules rules;
    Tree::const_iterator next;

    [[nodiscard]] double mean(const Rows& rows) const {
        double sum = 0;
        for (const std::size_t row : rows) sum += example.targets[row];
        return sum / rows.size();
    }

    [[nodiscard]] double impurity(const Rows& rows) const {
        const double p = rows.empty() ? 0 : mean(rows);
        if (p == 0 || p == 1) return 0;
        return rows.size() * (rules.impurity == Impurity::gini
                                  ? 2 * p * (1 - p)
                                  : -p * std::log(p) - (1 - p) * std::log(1 - p));
    }

    [[nodiscard]] std::pair<Rows, Rows> sides(const Rows& rows, const TreeNode& split) const {
        Rows left;
        Rows right;
        for (const std::size_t row : rows) {
            (example.features.row(row)[split.column] < split.value ? left : right).push_back(row);
        }
        return {left, right};
    }

    void check(const Rows& rows, int depth) {
        const TreeNode node = *next++;
        const bool pure = std::ranges::all_of(rows, [&](std::size_t row) {
            return example.targets[row] == example.targets[rows[0]];
        });
        ASSERT_EQ(node.column == TreeNode::leaf, pure || depth == rules.depth_limit);
        if (node.column == TreeNode::leaf) {
            EXPECT_NEAR(node.value, mean(rows), 1e-6);
            return;
        }
        const auto [left, right] = sides(rows, node);
        for (const std::size_t row : rows) {
            for (std::int32_t column = 0; column < 3; ++column) {
                const auto [low, high] = sides(rows, {column, example.features.row(row)[column]});
                ASSERT_LE(impurity(left) + impurity(right), impurity(low) + impurity(high) + 1e-4);
            }
        }
        check(left, depth + 1);
        check(right, depth + 1);
    }
};

void expect_best_splits(Impurity impurity, Targets targets) {
    const Example example = made::rows(120, 3, 2, targets);
    const TrainingSet set({&example, 1});
    std::mt19937_64 random(3);
    std::vector<std::uint32_t> draws(set.size());
    Audit::Rows rows(set.size());
    for (std::size_t& row : rows) ++draws[row = random() % set.size()];
    const TreeRules rules{.impurity = impurity, .columns_tried = 3, .depth_limit = 4};
    const Tree tree = grow_tree(set, bin_columns(set, 256, 1, {}), draws, rules, random);
    Audit audit{example, rules, tree.begin()};
    audit.check(rows, 0);
    EXPECT_EQ(audit.next, tree.end());
}

TEST(TreeGrowing, EverySplitIsTheBestAndEveryLeafTheMean) {
    for_each_instruction_set([] {
        for (const Targets targets : {Targets::labels, Targets::grades}) {
            expect_best_splits(Impurity::gini, targets);
            expect_best_splits(Impurity::entropy, targets);
        }
    });
}

TEST(Tree, CutsMidwayEvenBetweenNeighbouringFloats) {
    Example example{Matrix(3, 1), {0, 1, 0}};
    example.features.values = {1, std::nextafter(1.0F, 2.0F), 5};
    Matrix queries(4, 1);
    queries.values = {1, std::nextafter(1.0F, 2.0F), 2.99F, 3.01F};
    EXPECT_EQ(made::scores(Learner::tree, example, queries), (std::vector<float>{0, 1, 1, 0}));
}

TEST(Tree, StopsAtDepthSix) {
    const Weights weights = made::fitted(Learner::tree, made::rows(3000, 2, 4, Targets::grades));
    EXPECT_EQ(std::get<std::vector<float>>(weights.at("node_values")).size(), 127);
}

TEST(Forest, DependsOnItsSeed) {
    const Example example = made::rows(30, 3, 5);
    EXPECT_NE(made::fitted(Learner::forest, example, {.seed = 1}),
              made::fitted(Learner::forest, example, {.seed = 2}));
}

TEST(Forest, OnlyTheBalancedOneForgetsHowRareAClassIs) {
    Example example = made::rows(600, 4, 6);
    for (std::size_t row = 0; row < 600; ++row) example.targets[row] = row % 10 == 0;
    const auto mean_score = [&](Learner learner) {
        const auto scores = made::scores(learner, example, made::rows(500, 4, 7).features);
        return std::accumulate(scores.begin(), scores.end(), 0.0) / scores.size();
    };
    EXPECT_NEAR(mean_score(Learner::forest), 0.1, 0.03);
    // Leaves follow the distinct rows: 60 draws find about 38 of 60, and 57 of 540.
    EXPECT_NEAR(mean_score(Learner::balanced_forest), 38.0 / (38 + 57), 0.05);
}

TEST(Trees, AreReadInPreorder) {
    const std::vector<Tree> trees{{{1, 0.5F}, {0, 2}, {.value = 0}, {.value = 0.5F}, {.value = 1}},
                                  {{.value = 0.5F}}};
    Matrix queries(3, 2);
    queries.values = {1, 0, 2, 0, 0, 0.5F};
    EXPECT_EQ(forest_predictor(to_weights(trees), 2)->predict(queries, 1),
              (std::vector{0.25F, 0.5F, 0.75F}));
}

TEST(Trees, ThatAreNotWholeAreRefused) {
    const TreeNode leaf;
    for (const Tree& tree : {Tree{}, Tree{{0, 1}}, Tree{{0, 1}, leaf}, Tree{leaf, {0, 1}, leaf},
                             Tree{{2, 1}, leaf, leaf}, Tree{{.value = 1.5F}}}) {
        EXPECT_THROW((void)forest_predictor(to_weights({&tree, 1}), 2), InputError);
    }
}

/// What XGBoost predicts when it does everything itself.
std::vector<float> scores_of_xgboost(const Example& example, const Matrix& queries) {
    const auto ok = [](int status) { EXPECT_EQ(status, 0) << XGBGetLastError(); };
    const auto load = [&](const Matrix& matrix) {
        DMatrixHandle handle = nullptr;
        ok(XGDMatrixCreateFromMat(matrix.values.data(), matrix.rows, matrix.columns, NAN, &handle));
        return handle;
    };
    DMatrixHandle training = load(example.features);
    DMatrixHandle test = load(queries);
    ok(XGDMatrixSetFloatInfo(training, "label", example.targets.data(), example.targets.size()));
    BoosterHandle booster = nullptr;
    ok(XGBoosterCreate(&training, 1, &booster));
    ok(XGBoosterSetParam(booster, "objective", "binary:logistic"));
    ok(XGBoosterSetParam(booster, "max_bin", "128"));
    ok(XGBoosterSetParam(booster, "nthread", "1"));
    for (int tree = 0; tree < 400; ++tree) ok(XGBoosterUpdateOneIter(booster, tree, training));
    bst_ulong count = 0;
    const float* values = nullptr;
    ok(XGBoosterPredict(booster, test, 0, 0, 0, &count, &values));
    std::vector scores(values, values + count);
    ok(XGBoosterFree(booster));
    ok(XGDMatrixFree(test));
    ok(XGDMatrixFree(training));
    return scores;
}

TEST(Xgboost, PredictsAsXgboostItselfDoes) {
    const Example example = made::rows(200, 3, 8);
    // Thresholds are values of the training rows, so those test which way a tie goes.
    for (const Matrix& queries : {example.features, made::rows(200, 3, 9).features}) {
        const auto expected = scores_of_xgboost(example, queries);
        const auto scores = made::scores(Learner::xgboost, example, queries);
        ASSERT_EQ(scores.size(), expected.size());
        for (std::size_t row = 0; row < scores.size(); ++row) {
            EXPECT_NEAR(scores[row], expected[row], 1e-5);
        }
    }
}

}  // namespace
}  // namespace keyreel::learn
