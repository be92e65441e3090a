// What holds for every classical learner.

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <future>
#include <limits>
#include <thread>

#include "keyreel/error.hpp"
#include "learn/made_rows.hpp"

namespace keyreel::learn {
namespace {

/// The share of pairs of a chosen row and another that `scores` put in the right order.
double area_under_curve(const std::vector<float>& scores, const std::vector<float>& labels) {
    double right = 0;
    double pairs = 0;
    for (std::size_t chosen = 0; chosen < labels.size(); ++chosen) {
        for (std::size_t other = 0; other < labels.size(); ++other) {
            if (labels[chosen] <= labels[other]) continue;
            right += scores[chosen] == scores[other] ? 0.5 : scores[chosen] > scores[other];
            ++pairs;
        }
    }
    return right / pairs;
}

bool are_shares(const std::vector<float>& scores) {
    return std::ranges::all_of(scores, [](float score) { return score >= 0 && score <= 1; });
}

class Classical : public testing::TestWithParam<Learner> {
protected:
    static std::vector<float> scores(const Example& example, const Matrix& queries) {
        return made::scores(GetParam(), example, queries);
    }
};

TEST_P(Classical, ScoresWellAboveChanceOnLabelsAndOnGrades) {
    const Example held_out = made::rows(500, 5, 1);
    for (const auto targets : {made::Targets::labels, made::Targets::grades}) {
        const auto found = scores(made::rows(400, 5, 2, targets), held_out.features);
        EXPECT_GT(area_under_curve(found, held_out.targets), 0.88);
    }
}

TEST_P(Classical, ScoresAtChanceWhenLabelsAreShuffled) {
    std::mt19937 random(3);
    Example training = made::rows(100, 16, 4);
    const Example held_out = made::rows(300, 16, 5);
    constexpr int shuffles = 8;
    double on_held_out = 0;
    double on_training = 0;
    for (int shuffle = 0; shuffle < shuffles; ++shuffle) {
        std::ranges::shuffle(training.targets, random);
        const auto model = make_predictor(GetParam(), made::fitted(GetParam(), training), 16);
        on_held_out += area_under_curve(model->predict(held_out.features, 1), held_out.targets);
        on_training += area_under_curve(model->predict(training.features, 1), training.targets);
    }
    EXPECT_NEAR(on_held_out / shuffles, 0.5, 0.1);  // About three standard errors.
    EXPECT_GT(on_training / shuffles, 0.65);        // So a leak would show.
}

TEST_P(Classical, IsTheSameAtAnyThreadCountAndHoweverVideosDivideTheRows) {
    const bool slow = GetParam() >= Learner::forest;
    const std::size_t columns = slow ? 9 : 70;
    const std::vector videos{made::rows(slow ? 150 : 4500, columns, 6, made::Targets::grades),
                             made::rows(0, columns, 7), made::rows(50, columns, 8)};
    Example joined = videos.front();
    joined.features.rows += videos.back().features.rows;
    std::ranges::copy(videos.back().features.values, std::back_inserter(joined.features.values));
    std::ranges::copy(videos.back().targets, std::back_inserter(joined.targets));

    const Weights weights = made::fitted(GetParam(), joined, {.seed = 9});
    EXPECT_EQ(fit(GetParam(), videos, {.seed = 9, .threads = 2}), weights);
    const auto predictor = make_predictor(GetParam(), weights, columns);
    const Matrix queries = made::rows(101, columns, 10).features;
    EXPECT_EQ(predictor->predict(queries, 3), predictor->predict(queries, 1));
    EXPECT_TRUE(predictor->predict(Matrix(0, columns), 2).empty());
}

TEST_P(Classical, AnswersWithTheOnlyTargetThatItSaw) {
    for (const auto& [rows, target] : {std::pair{1, 1.0F}, {3, 0.0F}, {30, 1.0F}, {30, 0.25F}}) {
        Example example = made::rows(rows, 3, 11);
        std::ranges::fill(example.targets, target);
        for (const float score : scores(example, made::rows(9, 3, 12).features)) {
            EXPECT_NEAR(score, target, 1e-4) << rows << " rows";
        }
    }
}

TEST_P(Classical, AnswersWithTheMeanTargetWhereRowsAreAllAlike) {
    Example example{Matrix(4, 2), {0, 1, 0, 0}};
    std::ranges::fill(example.features.values, 0.3F);
    const double expected = GetParam() == Learner::balanced_forest ? 0.5 : 0.25;
    for (const float score : scores(example, made::rows(9, 2, 13).features)) {
        EXPECT_NEAR(score, expected, GetParam() == Learner::forest ? 0.06 : 1e-4);
    }
}

TEST_P(Classical, LearnsDespiteConstantAndRepeatedColumns) {
    const auto padded = [](Example example) {
        for (std::size_t index = 0; index < example.features.rows; ++index) {
            const std::span<float> row = example.features.row(index);
            std::ranges::fill(row.subspan(2, 6), 0.7F);
            row[1] = row[0];
        }
        return example;
    };
    const Example held_out = padded(made::rows(300, 9, 14));
    const auto found = scores(padded(made::rows(300, 9, 15)), held_out.features);
    EXPECT_GT(area_under_curve(found, held_out.targets), 0.88);
}

TEST_P(Classical, ReportsProgressOnTheCallingThreadAndStopsWhenThatThrows) {
    const Example example = made::rows(100, 20, 16);
    double done = 0;
    const auto watch = [&, caller = std::this_thread::get_id()](double share) {
        EXPECT_EQ(std::this_thread::get_id(), caller);
        EXPECT_TRUE(share >= done && share <= 1) << share << " after " << done;
        done = share;
        if (share > 0.1) throw Cancelled();
    };
    EXPECT_THROW(made::fitted(GetParam(), example, {.threads = 2, .progress = watch}), Cancelled);
}

TEST_P(Classical, FitsOnTwoThreadsAtOnceAndThenInAForkedProcess) {
    const auto fit_once = [example = made::rows(20, 2, 17), learner = GetParam()] {
        return made::fitted(learner, example, {.threads = 2});
    };
    auto other = std::async(std::launch::async, fit_once);
    const Weights weights = fit_once();
    EXPECT_EQ(other.get(), weights);
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(fit_once() == weights ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
}

TEST_P(Classical, RefusesArraysThatAreMissingShortOrOfAnotherType) {
    const Weights good = made::fitted(GetParam(), made::rows(40, 3, 18));
    EXPECT_THROW((void)make_predictor(GetParam(), good, 2), InputError);
    for (const auto& [name, array] : good) {
        Weights bad = good;
        std::visit([](auto& numbers) { numbers.pop_back(); }, bad[name]);
        EXPECT_THROW((void)make_predictor(GetParam(), bad, 3), InputError) << name;
        bad[name] = array.index() == 0 ? Array(std::vector{0}) : Array(std::vector{0.0F});
        EXPECT_THROW((void)make_predictor(GetParam(), bad, 3), InputError) << name;
        bad.erase(name);
        EXPECT_THROW((void)make_predictor(GetParam(), bad, 3), InputError) << name;
    }
}

TEST_P(Classical, DamagedWeightsAreRefusedOrStillGiveShares) {
    using Limits = std::numeric_limits<float>;
    const std::vector odd_floats{0.0F,
                                 -1.0F,
                                 2.0F,
                                 Limits::denorm_min(),
                                 Limits::max(),
                                 Limits::lowest(),
                                 Limits::infinity(),
                                 Limits::quiet_NaN()};
    const std::vector odd_integers{-2, -1, 0, 3, std::numeric_limits<std::int32_t>::max()};
    const Weights good = made::fitted(GetParam(), made::rows(12, 3, 19));
    Matrix queries = made::rows(9, 3, 20).features;
    std::ranges::copy(std::span(odd_floats).first(6), queries.values.begin());

    std::mt19937 random(21);
    const auto any_of = [&](auto& list) -> auto& {
        return *std::next(list.begin(), random() % list.size());
    };
    int refused = 0;
    for (int trial = 0; trial < 200; ++trial) {
        Weights bad = good;
        for (int change = 0; change <= trial % 3; ++change) {
            Array& array = any_of(bad).second;
            if (auto* floats = std::get_if<0>(&array)) any_of(*floats) = any_of(odd_floats);
            if (auto* integers = std::get_if<1>(&array)) any_of(*integers) = any_of(odd_integers);
        }
        try {
            EXPECT_TRUE(are_shares(make_predictor(GetParam(), bad, 3)->predict(queries, 1)));
        } catch (const InputError&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 0);
    EXPECT_LT(refused, 200);
}

INSTANTIATE_TEST_SUITE_P(Learners, Classical,
                         testing::Values(Learner::naive_bayes, Learner::knn, Learner::logistic,
                                         Learner::tree, Learner::forest, Learner::balanced_forest,
                                         Learner::xgboost),
                         [](const auto& test) {
                             std::string name(to_string(test.param));
                             std::ranges::replace(name, '-', '_');
                             return name;
                         });

}  // namespace
}  // namespace keyreel::learn
