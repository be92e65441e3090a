// The stages before the learner, against their definitions, and how a model joins them.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <random>
#include <set>

#include "keyreel/error.hpp"
#include "learn/made_rows.hpp"
#include "learn/model.hpp"
#include "learn/statistics.hpp"
#include "learn/stepwise.hpp"

namespace keyreel::learn {
namespace {

using Rows = std::vector<std::size_t>;
using Columns = std::vector<std::int32_t>;
using Doubles = std::vector<double>;

Example video(std::size_t columns, const std::vector<float>& values,
              const std::vector<float>& targets = {}) {
    Example example{Matrix(values.size() / columns, columns), targets};
    example.features.values = values;
    example.targets.resize(example.features.rows);
    return example;
}

Rows kept(Subsampler subsampler, const std::vector<Example>& training, const Example& example) {
    return kept_rows(subsampler, fit_subsampling(subsampler, training), example.features);
}

TEST(Subsampling, ActivityIsMeasuredAgainstTheUnchosenRows) {
    // Their means are 2 and 14 and their deviations 1 and 3, so the threshold is 0.3 * 20.
    const std::vector training{video(2, {1, 11, 900, 900}, {0, 1}), video(2, {3, 17}, {0.2F})};
    EXPECT_EQ(kept(Subsampler::activity, training, video(2, {3, 3, 3, 3.1F, -9, 9, 7, 0})),
              (Rows{1, 2, 3}));
    EXPECT_EQ(kept(Subsampler::activity, training, video(2, {1, 1, 2, 2, 0, 3})), Rows{1});
}

TEST(Subsampling, PcaComparesStepsAlongTheFirstComponentWithinEachVideo) {
    // All lie along (0.6, 0.8), in steps of 5, 15 and 10. The leap between the videos is no step.
    const std::vector training{video(2, {0, 0, 3, 4, -6, -8}), video(2, {600, 800, 606, 808})};
    const Subsampling fitted = fit_subsampling(Subsampler::pca, training);
    EXPECT_NEAR(fitted.threshold, 10, 1e-4);
    EXPECT_NEAR(std::abs(0.6 * fitted.direction[0] + 0.8 * fitted.direction[1]), 1, 1e-6);
    // Steps: 0 (though 500 across), 15 back, 5, 11.2.
    const Example tested = video(2, {0, 0, 400, -300, 391, -312, 394, -308, 394, -294});
    EXPECT_EQ(kept(Subsampler::pca, training, tested), (Rows{1, 3, 4}));
}

TEST(Subsampling, CosineKeepsTheTenthThatIsLeastLikeItsSuccessor) {
    // Rows of any length turn by known angles.
    std::vector<int> turns(50);
    std::iota(turns.begin(), turns.end(), 1);
    std::ranges::shuffle(turns, std::mt19937(turns.size()));
    std::vector<float> values{1, 0};
    Rows expected;
    double angle = 0;
    for (std::size_t row = 0; row < turns.size(); ++row) {
        angle += turns[row] / 100.0;
        values.push_back((1 + row % 7) * std::cos(angle));
        values.push_back((1 + row % 7) * std::sin(angle));
        if (turns[row] > 45) expected.push_back(row);
    }
    expected.push_back(turns.size());
    const Example turning = video(2, values);
    EXPECT_EQ(kept(Subsampler::cosine, {turning, video(2, {-1, -1})}, turning), expected);
    EXPECT_EQ(kept(Subsampler::cosine, {turning}, video(2, {0, 0, 0, 0, 1, 1, 2, 2})),
              (Rows{1, 3}));
}

TEST(Subsampling, KeepsARowOfEveryVideoThatHasOne) {
    const Example single = video(2, {0, 0}, {1});
    const Example still = video(2, {0, 0, 0, 0, 0, 0});
    for (const auto subsampler : {Subsampler::activity, Subsampler::pca, Subsampler::cosine}) {
        for (const Example& training : {single, still, made::rows(40, 2, 1)}) {
            EXPECT_EQ(kept(subsampler, {training}, single), Rows{0});
            EXPECT_EQ(kept(subsampler, {training}, still).size(), 1);
            EXPECT_EQ(kept(subsampler, {training}, video(2, {})), Rows{});
        }
    }
}

/// The residual sum of squares of a fit with an intercept, by Gram-Schmidt on the rows themselves.
double refit(const Example& example, const std::set<int>& columns) {
    std::vector<Doubles> vectors{Doubles(example.features.rows, 1)};
    for (const int column : columns) {
        Doubles& values = vectors.emplace_back();
        for (std::size_t row = 0; row < example.features.rows; ++row) {
            values.push_back(example.features.row(row)[column]);
        }
    }
    vectors.emplace_back(example.targets.begin(), example.targets.end());
    const auto dot = [](const Doubles& a, const Doubles& b) {
        return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
    };
    for (auto base = vectors.begin(); base != vectors.end(); ++base) {
        for (auto later = base + 1; later != vectors.end(); ++later) {
            const double share = dot(*base, *later) / dot(*base, *base);
            for (std::size_t row = 0; row < base->size(); ++row) {
                (*later)[row] -= share * (*base)[row];
            }
        }
    }
    return dot(vectors.back(), vectors.back());
}

/// P(F > f) for 1 and `freedom` degrees, by integrating Student's density over an angle.
double integrated_p_value(double f, double freedom) {
    const auto integral = [&](double from) {
        constexpr int steps = 2000;
        const double span = std::min(std::numbers::pi / 2 - from, 8 / std::sqrt(freedom));
        const double width = span / steps;
        double sum = 0;
        for (int step = 0; step < steps; ++step) {
            sum += width * std::pow(std::cos(from + (step + 0.5) * width), freedom - 1);
        }
        return sum;
    };
    return integral(std::atan(std::sqrt(f / freedom))) / integral(0);
}

/// Stepwise regression as textbooks tell it, fitting every candidate anew. Counts the `removals`.
Columns plain_stepwise(const Example& example, int& removals) {
    std::set<int> model;
    const auto move = [&](bool removing) {
        const double now = refit(example, model);
        const double freedom = example.features.rows - model.size() - (removing ? 1 : 2);
        std::set<std::pair<double, std::set<int>>> candidates;
        for (int column = 0; std::cmp_less(column, example.features.columns); ++column) {
            if (model.contains(column) != removing) continue;
            std::set<int> other = model;
            if (other.erase(column) == 0) other.insert(column);
            const double then = refit(example, other);
            candidates.emplace(std::abs(now - then) / (std::min(now, then) / freedom), other);
        }
        if (candidates.empty()) return false;
        const auto& [f, next] = removing ? *candidates.begin() : *candidates.rbegin();
        const double p = integrated_p_value(f, freedom);
        if (removing ? p <= 0.10 : p >= 0.05) return false;
        model = next;
        removals += removing ? 1 : 0;
        return true;
    };
    while (move(true) || move(false)) {
    }
    return {model.begin(), model.end()};
}

/// Nine columns of unlike units that mix four hidden causes, as the target does.
Example entangled(unsigned seed) {
    const Matrix mixing = made::rows(10, 4, 3 * seed).features;
    const Matrix causes = made::rows(30 + seed * 5, 4, 3 * seed + 1).features;
    Example example = made::rows(causes.rows, 9, 3 * seed + 2);
    for (std::size_t row = 0; row < causes.rows; ++row) {
        const auto mix = [&](int column) {
            const auto weights = mixing.row(column);
            return std::inner_product(weights.begin(), weights.end(), causes.row(row).begin(), 0.F);
        };
        for (int column = 0; column < 9; ++column) {
            float& value = example.features.row(row)[column];
            value = (value / 2 + mix(column) + 50) * std::pow(10, column - 4);
        }
        example.targets[row] = 1 / (1 + std::exp(-mix(9) / 2));
    }
    return example;
}

TEST(Stepwise, SelectsWhatRefittingEveryCandidateDoes) {
    int removals = 0;
    for (unsigned seed = 0; seed < 60; ++seed) {
        const Example example = entangled(seed);
        EXPECT_EQ(select_stepwise({&example, 1}), plain_stepwise(example, removals)) << seed;
    }
    EXPECT_GT(removals, 5);
}

TEST(Stepwise, PValuesHoldFromOneDegreeOfFreedomToMany) {
    for (const double freedom : {1, 2, 30, 300'000}) {
        for (const double f : {0.1, 2.7, 3.84, 12.0}) {
            EXPECT_NEAR(term_p_value(freedom / (freedom + f), freedom),
                        integrated_p_value(f, freedom), 1e-6);
        }
    }
}

TEST(Stepwise, PassesOverConstantAndCollinearColumns) {
    Example example = made::rows(500, 5, 1, made::Targets::grades);
    for (std::size_t index = 0; index < 500; ++index) {
        const std::span<float> row = example.features.row(index);
        row[1] = 0.1F;
        row[2] = 3 * row[0] + 7;
        row[3] = row[0] + row[4];
    }
    const Columns selected = select_stepwise({&example, 1});
    EXPECT_EQ(selected.size(), 2);
    EXPECT_NEAR(refit(example, {selected.begin(), selected.end()}), refit(example, {0, 4}), 1e-4);
}

TEST(Stepwise, StopsAtAnExactFit) {
    Example example = made::rows(100, 40, 2);
    for (std::size_t row = 0; row < 100; ++row) {
        example.targets[row] = 0.5F + example.features.row(row)[17] / 10;
    }
    EXPECT_EQ(select_stepwise({&example, 1}), Columns{17});
}

TEST(Stepwise, FallsBackOnTheBestColumn) {
    const std::vector weak{video(3, {5, 1, 0, 5, 2, 1, 5, 2, 0, 5, 1, 3}, {0, 0, 1, 1})};
    EXPECT_EQ(select_stepwise(weak), Columns{2});
    EXPECT_EQ(select_stepwise(std::vector{video(2, {5, 1, 5, 2}, {0, 1})}), Columns{1});
    EXPECT_EQ(select_stepwise(std::vector{video(2, {5, 5, 5, 5}, {0, 1})}), Columns{0});
}

TEST(Scaler, StandardisesAndBoundsWildValues) {
    const float next_to_one = std::nextafter(1.0F, 2.0F);
    const Scaler scaler =
        fit_scaler(std::vector{video(3, {8, 5, 1}), video(3, {12, 5, next_to_one})});
    const float nan = std::numeric_limits<float>::quiet_NaN();
    Matrix rows = video(3, {8, 5, 1, 13, 900, 2, 3e38F, nan, 0, -1e9F, 0, 0, nan, 0, 0}).features;
    scale(scaler, rows);
    EXPECT_EQ(rows.values, (std::vector<float>{-1, 0, 0, 1.5, 0, 0, 4, 0, 0, -4, 0, 0, 0, 0, 0}));
}

Model trained(Subsampler subsampler, const std::vector<Example>& videos) {
    return train({.learner = Learner::logistic, .subsampler = subsampler, .stepwise = true},
                 {.columns = {"activity", "merit"}}, videos, {});
}

TEST(Model, DroppedRowsTakeTheNearestScoreAndAreNeverChosen) {
    // Merit decides among the active rows. The idle ones would teach the opposite.
    std::vector<float> values;
    std::vector<float> targets;
    for (int row = 0; row < 100; ++row) {
        const bool active = row < 30;
        values.insert(values.end(), {active ? 100.0F : 0, row % 2 == 0 ? 1.0F : -1});
        targets.push_back((row % 2 == 0) == active ? 1 : 0);
    }
    const Model model = trained(Subsampler::activity, {video(2, values, targets), video(2, {})});
    EXPECT_EQ(model.selected, Columns{1});

    const Example tested = video(2, {0, -1, 100, 1, 0, 1, 0, 1, 0, 1, 100, -1, 0, 1});
    const Scores scores = predict(model, tested.features, 1);
    const float high = scores.values[1];
    const float low = scores.values[5];
    EXPECT_GT(high, 0.9);
    EXPECT_LT(low, 0.1);
    EXPECT_EQ(scores.values, (std::vector{high, high, high, high, low, low, low}));
    EXPECT_EQ(scores.chosen, (std::vector{false, true, false, false, false, false, false}));
    EXPECT_TRUE(predict(model, Matrix(), 1).values.empty());
    EXPECT_THROW(std::ignore = predict(model, Matrix(4, 3), 1), InputError);
}

TEST(Model, RefusesExamplesThatTeachNothing) {
    EXPECT_THROW(trained(Subsampler::none, {}), InputError);
    EXPECT_THROW(trained(Subsampler::none, {video(2, {1, 2, 3, 4}, {1, 1})}), InputError);
    const float infinity = std::numeric_limits<float>::infinity();
    EXPECT_THROW(trained(Subsampler::none, {video(2, {1, 2, 3, infinity}, {0, 1})}), InputError);
    const Example chosen_when_idle = video(2, {9, 9, 0, 0, 8, 9}, {0, 1, 0});
    EXPECT_THROW(trained(Subsampler::activity, {chosen_when_idle}), InputError);
}

}  // namespace
}  // namespace keyreel::learn
