#include <gtest/gtest.h>

#include <limits>
#include <numeric>
#include <thread>

#include "keyreel/error.hpp"
#include "learn/made_rows.hpp"
#include "learn/ranker_ridge.hpp"

namespace keyreel::learn {
namespace {

using Reach = std::vector<std::int32_t>;

std::vector<Example> videos_to_rank(unsigned count, std::size_t rows, std::size_t columns,
                                    made::Targets targets = made::Targets::grades) {
    std::vector<Example> videos;
    videos.reserve(count);
    for (unsigned seed = 0; seed < count; ++seed) {
        videos.push_back(made::rows(rows + (7 * seed), columns, seed, targets));
    }
    return videos;
}

std::vector<float> ranked(const Weights& weights, const Matrix& features) {
    return make_predictor(Learner::ranker, weights, features.columns)->predict(features, 1);
}

/// Goodman and Kruskal's gamma of a model's scores with the video's targets.
double ordering_of(const Weights& weights, const Example& video) {
    const std::vector<float> scores = ranked(weights, video.features);
    double balance = 0;
    double pairs = 0;
    for (std::size_t a = 0; a < scores.size(); ++a) {
        for (std::size_t b = 0; b < scores.size(); ++b) {
            if (video.targets[a] <= video.targets[b]) continue;
            balance += scores[a] > scores[b] ? 1 : -1;
            ++pairs;
        }
    }
    return balance / pairs;
}

TEST(Ranker, RidgeLeavesNoSlopeInTheSquaredErrorOverAllPairsOfAVideosRows) {
    const std::vector<Example> examples = videos_to_rank(3, 15, 30);
    std::vector<RankedVideo> videos;
    for (const auto& [features, targets] : examples) {
        const double mean = std::reduce(targets.begin(), targets.end(), 0.0) / targets.size();
        videos.push_back({&features, {targets.begin(), targets.end()}});
        for (double& standing : videos.back().standings) standing -= mean;
    }
    constexpr float penalty = 0.1F;
    std::vector<float> slopes(30, 1);
    fit_ridge(std::array<const RankedVideo*, 3>{videos.data(), &videos[1], &videos[2]}, penalty,
              slopes, 1, [] {});

    std::vector<double> gradient(slopes.begin(), slopes.end());
    for (double& slope : gradient) slope *= penalty;
    for (const auto& [features, targets] : examples) {
        const std::size_t rows = features.rows;
        for (std::size_t pair = 0; pair < rows * rows; ++pair) {
            const auto a = features.row(pair / rows);
            const auto b = features.row(pair % rows);
            double error = targets[pair % rows] - targets[pair / rows];
            for (std::size_t i = 0; i < a.size(); ++i) error += slopes[i] * (a[i] - b[i]);
            for (std::size_t i = 0; i < a.size(); ++i) {
                gradient[i] += error * (a[i] - b[i]) / (2 * rows * rows * examples.size());
            }
        }
    }
    for (const double slope : gradient) EXPECT_NEAR(slope, 0, 5e-4);
}

TEST(Ranker, LearnsTheOrderWithinVideosWhereTheOrderBetweenThemIsTheReverse) {
    std::vector<Example> videos = videos_to_rank(6, 60, 2);
    for (std::size_t place = 0; place < videos.size(); ++place) {
        auto& [features, targets] = videos[place];
        for (std::size_t row = 0; row < features.rows; ++row) {
            features.row(row)[0] -= 10.0F * place;
            targets[row] = (targets[row] + place) / videos.size();
        }
    }
    const Example unseen = made::rows(200, 2, 99, made::Targets::grades);
    EXPECT_GT(ordering_of(fit(Learner::ranker, videos, {}), unseen), 0.8);
    const auto pooled = std::get<std::vector<float>>(fit(Learner::logistic, videos, {})["slopes"]);
    EXPECT_LT(pooled.front(), 0);
}

TEST(Ranker, SmoothsOnlyWhereTargetsChangeSlowly) {
    std::vector<Example> videos = videos_to_rank(4, 200, 2);
    EXPECT_EQ(std::get<Reach>(fit(Learner::ranker, videos, {})["reach"]), Reach{0});
    for (auto& [features, targets] : videos) {
        for (std::size_t row = 0; row < features.rows; ++row) {
            targets[row] = row / 40 % 2;
            features.row(row)[0] += targets[row];
        }
    }
    const Weights weights = fit(Learner::ranker, std::span(videos).first(3), {});
    EXPECT_GE(std::get<Reach>(weights.at("reach")).front(), 2);
    EXPECT_GT(ordering_of(weights, videos.back()), 0.85);  // Row by row, the best is 0.52.
}

TEST(Ranker, LowersItsPenaltyToCancelNoiseThatTwoColumnsShare) {
    std::vector<Example> videos = videos_to_rank(5, 150, 2);
    for (auto& [features, targets] : videos) {
        for (std::size_t row = 0; row < features.rows; ++row) {
            features.row(row)[0] = features.row(row)[1] + targets[row];
        }
    }
    const Weights weights = fit(Learner::ranker, std::span(videos).first(4), {});
    EXPECT_GT(ordering_of(weights, videos.back()), 0.75);
}

TEST(Ranker, ScoresAreProbabilitiesOfChoices) {
    const Weights weights =
        fit(Learner::ranker, videos_to_rank(4, 200, 3, made::Targets::labels), {});
    const Example unseen = made::rows(1000, 3, 99);
    const std::vector<float> scores = ranked(weights, unseen.features);
    int right = 0;
    for (std::size_t row = 0; row < scores.size(); ++row) {
        right += (scores[row] >= 0.5F) == (unseen.targets[row] > 0);
    }
    EXPECT_GT(right, 900);
    EXPECT_NEAR(std::reduce(scores.begin(), scores.end()),
                std::reduce(unseen.targets.begin(), unseen.targets.end()), 40);
}

TEST(Ranker, ScoresAsItsWeightsSay) {
    const Weights weights{
        {"slopes", std::vector{2.0F}}, {"intercept", std::vector{-1.0F}}, {"reach", Reach{1}}};
    Matrix features(2, 1);
    features.values = {5, 8};
    const double near = std::exp(-0.5);
    const double log_odds = 3 * (1 - near) / (1 + near);
    const std::vector<float> scores = ranked(weights, features);
    EXPECT_NEAR(scores[0], 1 / (1 + std::exp(1 + log_odds)), 1e-6);
    EXPECT_NEAR(scores[1], 1 / (1 + std::exp(1 - log_odds)), 1e-6);
    EXPECT_TRUE(ranked(weights, Matrix(0, 1)).empty());
}

TEST(Ranker, IsTheSameAtAnyThreadCountAndStopsWhenProgressThrows) {
    const std::vector<Example> videos = videos_to_rank(6, 20, 9);
    double done = 0;
    const auto watch = [&, caller = std::this_thread::get_id()](double share) {
        EXPECT_EQ(std::this_thread::get_id(), caller);
        EXPECT_TRUE(share >= done && share <= 1);
        done = share;
    };
    EXPECT_EQ(fit(Learner::ranker, videos, {.threads = 3, .progress = watch}),
              fit(Learner::ranker, videos, {}));
    EXPECT_EQ(done, 1);
    EXPECT_THROW(
        (void)fit(Learner::ranker, videos, {.progress = [](double) { throw Cancelled(); }}),
        Cancelled);
}

TEST(Ranker, NeedsOneVideoWhoseTargetsVary) {
    std::vector videos{made::rows(0, 3, 1), made::rows(1, 3, 2), made::rows(30, 3, 3)};
    std::ranges::fill(videos.back().targets, 0.3F);
    EXPECT_THROW((void)fit(Learner::ranker, videos, {}), InputError);
    videos.push_back(made::rows(100, 3, 4));
    EXPECT_GT(ordering_of(fit(Learner::ranker, videos, {}), made::rows(200, 3, 5)), 0.5);

    const Example alike{Matrix(4, 2), {0, 1, 0, 0}};
    for (const float score :
         ranked(fit(Learner::ranker, std::array{alike, alike}, {}), alike.features)) {
        EXPECT_NEAR(score, 0.25, 1e-4);
    }
}

TEST(Ranker, RefusesWeightsThatDoNotFitAndSurvivesHugeOnes) {
    const Example video = made::rows(30, 3, 1);
    const Weights good = made::fitted(Learner::ranker, video);
    const auto with = [&](const std::string& name, Array array) {
        Weights changed = good;
        changed[name] = std::move(array);
        return changed;
    };
    const auto refused = [](const Weights& weights) {
        EXPECT_THROW((void)make_predictor(Learner::ranker, weights, 3), InputError);
    };
    for (const auto& [name, array] : good) {
        Weights fewer = good;
        fewer.erase(name);
        refused(fewer);
        refused(with(name, std::vector<float>(2)));
    }
    refused(with("reach", Reach{-1}));
    refused(with("reach", Reach{17}));
    refused(with("intercept", std::vector{std::numeric_limits<float>::quiet_NaN()}));

    const std::vector huge(3, std::numeric_limits<float>::max());
    for (const float score : ranked(with("slopes", huge), video.features)) {
        EXPECT_TRUE(score >= 0 && score <= 1);
    }
}

}  // namespace
}  // namespace keyreel::learn
