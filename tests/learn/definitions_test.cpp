// Naive Bayes, kNN and logistic regression against their definitions, in each instruction set.

#include <gtest/gtest.h>

#include <numeric>

#include "learn/each_instruction_set.hpp"
#include "learn/made_rows.hpp"

namespace keyreel::learn {
namespace {

using made::Targets;

/// The prior of a class times its density at `query`, less a constant factor.
double joint_density(const Example& example, std::span<const float> query, bool chosen) {
    const auto weighted_sum = [&](auto term) {
        double sum = 0;
        for (std::size_t row = 0; row < example.features.rows; ++row) {
            const double weight = chosen ? example.targets[row] : 1 - example.targets[row];
            sum += weight * term(example.features.row(row));
        }
        return sum;
    };
    const double weight = weighted_sum([](auto) { return 1; });
    double density = weight;
    for (std::size_t column = 0; column < query.size(); ++column) {
        const double mean = weighted_sum([&](auto row) { return row[column]; }) / weight;
        const auto square = [&](auto row) { return std::pow(row[column] - mean, 2); };
        const double variance = weighted_sum(square) / weight;
        density *= std::exp(-square(query) / variance / 2) / std::sqrt(variance);
    }
    return density;
}

TEST(NaiveBayes, FollowsBayesRule) {
    const Matrix queries = made::rows(10, 4, 1).features;
    for (const Targets targets : {Targets::labels, Targets::grades}) {
        const Example example = made::rows(2500, 4, 2, targets);
        const auto scores = made::scores(Learner::naive_bayes, example, queries);
        for (std::size_t row = 0; row < queries.rows; ++row) {
            const double yes = joint_density(example, queries.row(row), true);
            const double no = joint_density(example, queries.row(row), false);
            EXPECT_NEAR(scores[row], yes / (yes + no), 1e-5);
        }
    }
}

double mean_of_five_nearest(const Example& example, std::span<const float> query) {
    std::vector<std::pair<double, std::size_t>> distances;
    for (std::size_t row = 0; row < example.features.rows; ++row) {
        double distance = 0;
        for (std::size_t column = 0; column < query.size(); ++column) {
            distance += std::pow(double{example.features.row(row)[column]} - query[column], 2);
        }
        distances.emplace_back(distance, row);
    }
    std::ranges::sort(distances);
    distances.resize(std::min<std::size_t>(5, distances.size()));
    double sum = 0;
    for (const auto& [distance, row] : distances) sum += example.targets[row];
    return sum / distances.size();
}

void expect_brute_force_neighbours(std::size_t rows, std::size_t columns, float (*change)(float)) {
    Example example = made::rows(rows, columns, 3, Targets::grades);
    Matrix queries = made::rows(37, columns, 4).features;
    for (float& value : example.features.values) value = change(value);
    for (float& value : queries.values) value = change(value);
    for_each_instruction_set([&] {
        const auto scores = made::scores(Learner::knn, example, queries);
        for (std::size_t row = 0; row < queries.rows; ++row) {
            EXPECT_NEAR(scores[row], mean_of_five_nearest(example, queries.row(row)), 1e-6);
        }
    });
}

TEST(Knn, MatchesBruteForceAtAnyShape) {
    for (const std::size_t rows : {2, 5, 49, 400}) {
        for (const std::size_t columns : {1, 7, 45}) {
            expect_brute_force_neighbours(rows, columns, [](float value) { return value; });
        }
    }
}

TEST(Knn, TakesTheEarliestOfDuplicates) {
    expect_brute_force_neighbours(400, 3, [](float value) { return std::round(value); });
}

TEST(Knn, IsExactWhereProductsOfFloatsAreNot) {
    expect_brute_force_neighbours(400, 20, [](float value) { return value + 5000; });
    expect_brute_force_neighbours(400, 20, [](float value) { return value * 1e25F; });
}

/// Of the mean of cross-entropy + |slopes|² / 2C, which is zero at the one minimum.
std::vector<double> logistic_gradient(const Example& example, const Weights& weights) {
    const auto& slopes = std::get<std::vector<float>>(weights.at("slopes"));
    const double intercept = std::get<std::vector<float>>(weights.at("intercept")).at(0);
    const auto scores =
        make_predictor(Learner::logistic, weights, slopes.size())->predict(example.features, 1);
    std::vector<double> gradient(slopes.size() + 1);
    for (std::size_t at = 0; at < slopes.size(); ++at) gradient[at] = slopes[at] / 10.0;
    for (std::size_t index = 0; index < scores.size(); ++index) {
        const std::span<const float> row = example.features.row(index);
        const double margin = std::inner_product(row.begin(), row.end(), slopes.begin(), intercept);
        EXPECT_NEAR(scores[index], 1 / (1 + std::exp(-margin)), 1e-5);
        const double error = scores[index] - example.targets[index];
        for (std::size_t at = 0; at < row.size(); ++at) gradient[at] += error * row[at];
        gradient.back() += error;
    }
    for (double& slope : gradient) slope /= scores.size();
    return gradient;
}

void expect_logistic_minimum(const Example& example) {
    for_each_instruction_set([&] {
        for (const double slope :
             logistic_gradient(example, made::fitted(Learner::logistic, example))) {
            EXPECT_NEAR(slope, 0, 1.1e-4);
        }
    });
}

TEST(Logistic, ReachesTheMinimum) {
    expect_logistic_minimum(made::rows(40, 1, 5));
    expect_logistic_minimum(made::rows(4500, 32, 6, Targets::grades));
    expect_logistic_minimum(made::rows(30, 200, 7));  // Separable.
}

TEST(Logistic, ReachesTheMinimumWhereColumnsNearlyRepeatEachOther) {
    Example example = made::rows(1000, 70, 8);
    for (std::size_t index = 0; index < example.features.rows; ++index) {
        const std::span<float> row = example.features.row(index);
        for (std::size_t at = 1; at < row.size(); ++at) row[at] = row[at - 1] + row[at] / (at * at);
    }
    expect_logistic_minimum(example);
}

}  // namespace
}  // namespace keyreel::learn
