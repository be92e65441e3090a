#include "select/k_medoids.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "learn/each_instruction_set.hpp"

namespace keyreel::select {
namespace {

double total_cost(const CostMatrix& matrix, const std::vector<std::size_t>& chosen) {
    double sum = 0;
    for (std::size_t point = 0; point < matrix.points; ++point) {
        float least = INFINITY;
        for (const std::size_t candidate : chosen)
            least = std::min(least, matrix.row(candidate)[point]);
        sum += least;
    }
    return sum;
}

void expect_no_better_exchange() {
    std::mt19937 random(1);
    for (int trial = 0; trial < 100; ++trial) {
        CostMatrix matrix{.candidates = 1 + (random() % 12), .points = 1 + (random() % 70)};
        matrix.costs.resize(matrix.candidates * matrix.points);
        // In every other trial, neighbouring points cost about the same, as frames do.
        float level = 0;
        for (float& cost : matrix.costs) {
            if (trial % 2 == 0 || random() % 20 == 0) level = static_cast<float>(random() % 50);
            cost = level + static_cast<float>(random() % 2);
        }
        const std::size_t count = 1 + (random() % matrix.candidates);

        const auto chosen = k_medoids(matrix, count);
        ASSERT_EQ(chosen.size(), count);
        EXPECT_EQ(std::ranges::adjacent_find(chosen, std::greater_equal{}), chosen.end());
        for (std::size_t slot = 0; slot < count; ++slot) {
            auto other = chosen;
            for (other[slot] = 0; other[slot] < matrix.candidates; ++other[slot]) {
                EXPECT_GE(total_cost(matrix, other), total_cost(matrix, chosen));
            }
        }
    }
}

TEST(KMedoids, NoExchangeLowersTheCost) {
    learn::for_each_instruction_set(expect_no_better_exchange);
}

TEST(KMedoids, FindsTheMiddleOfEachCluster) {
    const std::vector<float> places{0, 1, 2, 50, 51, 52, 53, 54, 200};
    CostMatrix matrix{.candidates = places.size(), .points = places.size()};
    for (const float a : places) {
        for (const float b : places) matrix.costs.push_back(std::abs(a - b));
    }
    EXPECT_EQ(k_medoids(matrix, 3), (std::vector<std::size_t>{1, 5, 8}));
}

}  // namespace
}  // namespace keyreel::select
