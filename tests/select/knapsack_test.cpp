#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "keyreel/error.hpp"
#include "keyreel/keyshots.hpp"

namespace keyreel {
namespace {

using Items = std::vector<KnapsackItem>;

double best_of_all_subsets(const Items& items, std::int64_t capacity) {
    double best = 0;
    for (unsigned subset = 0; subset < 1U << items.size(); ++subset) {
        KnapsackItem total;
        for (std::size_t i = 0; i < items.size(); ++i) {
            if ((subset >> i & 1) == 0) continue;
            total.value += items[i].value;
            total.weight += items[i].weight;
        }
        if (total.weight <= capacity) best = std::max(best, total.value);
    }
    return best;
}

double best_by_table(const Items& items, std::int64_t capacity) {
    std::vector<double> best(capacity + 1);
    for (const auto [value, weight] : items) {
        for (std::int64_t room = capacity; room >= weight; --room) {
            best[room] = std::max(best[room], best[room - weight] + value);
        }
    }
    return best.back();
}

void expect_solution_worth(const Items& items, std::int64_t capacity, double value) {
    const auto chosen = solve_knapsack(items, capacity);
    EXPECT_EQ(std::ranges::adjacent_find(chosen, std::greater_equal{}), chosen.end());
    KnapsackItem total;
    for (const std::size_t place : chosen) {
        EXPECT_GT(items.at(place).value, 0);
        total.value += items[place].value;
        total.weight += items[place].weight;
    }
    EXPECT_LE(total.weight, capacity);
    EXPECT_NEAR(total.value, value, 1e-9);
}

TEST(Knapsack, EqualsBruteForce) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 3000; ++trial) {
        Items items(random() % 10);
        for (auto& [value, weight] : items) {
            weight = static_cast<std::int64_t>(random() % 12);
            // Ties, worthless items and equal densities, each in their own trials.
            const std::array values{static_cast<double>(random() % 5) - 1,
                                    static_cast<double>(random() % 1000) / 999,
                                    static_cast<double>(weight) * 0.1};
            value = values[trial % 3];
        }
        const auto capacity = static_cast<std::int64_t>(random() % 40);
        expect_solution_worth(items, capacity, best_of_all_subsets(items, capacity));
    }
}

TEST(Knapsack, EqualsTheTextbookTableOnManyItems) {
    std::mt19937 random(2);
    for (int trial = 0; trial < 30; ++trial) {
        Items items(150);
        for (auto& [value, weight] : items) {
            weight = 1 + static_cast<std::int64_t>(random() % 300);
            value = static_cast<double>(random() % 1000) / 999;
            if (trial % 2 == 0) value += static_cast<double>(weight) / 10;  // The hard kind.
        }
        expect_solution_worth(items, 3000, best_by_table(items, 3000));
    }
}

TEST(Knapsack, TakesWeightsOfAnySize) {
    constexpr std::int64_t unit = 1'000'000'000'000'000'000;
    const Items items{{7, 6 * unit}, {4, 4 * unit}, {5, 5 * unit}};
    EXPECT_EQ(solve_knapsack(items, 9 * unit), (std::vector<std::size_t>{1, 2}));
}

TEST(Knapsack, RefusesWhatHasNoAnswer) {
    EXPECT_THROW(std::ignore = solve_knapsack(Items{{1, 1}}, -1), OptionError);
    EXPECT_THROW(std::ignore = solve_knapsack(Items{{1, -1}}, 1), OptionError);
    EXPECT_THROW(std::ignore = solve_knapsack(Items{{NAN, 1}}, 1), OptionError);
}

}  // namespace
}  // namespace keyreel
