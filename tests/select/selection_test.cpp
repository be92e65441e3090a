#include "keyreel/selection.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <stop_token>

#include "keyreel/error.hpp"
#include "learn/each_instruction_set.hpp"
#include "select/selector.hpp"

namespace keyreel::select {
namespace {

using Grid = std::vector<std::vector<double>>;

constexpr std::array every_selector{Selector::euclidean, Selector::mahalanobis,
                                    Selector::information, Selector::k_medoids};

/// Each row's place in a space whose axes get less and less say.
std::vector<Candidate> random_candidates(std::mt19937& random, std::size_t count,
                                         std::size_t width) {
    std::normal_distribution<float> normal;
    std::vector<Candidate> rows(count);
    for (std::size_t i = 0; i < count; ++i) {
        rows[i] = {.number = static_cast<std::int64_t>(i), .weight = 1.0 + (random() % 4)};
        for (std::size_t c = 0; c < width; ++c) {
            rows[i].values.push_back(5 + (normal(random) / (1 + (0.3F * (c % 4)))));
        }
    }
    return rows;
}

Grid points_of(const std::vector<Candidate>& rows) {
    Grid points;
    for (const Candidate& row : rows) points.emplace_back(row.values.begin(), row.values.end());
    return points;
}

double plain_distance(const std::vector<double>& a, const std::vector<double>& b) {
    double sum = 0;
    for (std::size_t c = 0; c < a.size(); ++c) sum += std::pow(a[c] - b[c], 2);
    return std::sqrt(sum);
}

double weighted_mean(const std::vector<Candidate>& rows, const auto& term) {
    double sum = 0;
    double weight = 0;
    for (const Candidate& row : rows) {
        sum += row.weight * term(row.values);
        weight += row.weight;
    }
    return sum / weight;
}

/// By the inverse of the covariance matrix of the first two columns.
auto mahalanobis_reference(const std::vector<Candidate>& rows) {
    const auto covariance = [&](int a, int b) {
        const auto mean = [&](int c) { return weighted_mean(rows, [&](auto& v) { return v[c]; }); };
        return weighted_mean(rows, [&](auto& v) { return (v[a] - mean(a)) * (v[b] - mean(b)); });
    };
    return [&rows, xx = covariance(0, 0), xy = covariance(0, 1), yy = covariance(1, 1)](
               std::size_t a, std::size_t b) {
        const double x = rows[a].values[0] - rows[b].values[0];
        const double y = rows[a].values[1] - rows[b].values[1];
        return std::sqrt(((yy * x * x) - (2 * xy * x * y) + (xx * y * y)) /
                         ((xx * yy) - (xy * xy)));
    };
}

/// As the sum of the two conditional entropies.
auto information_reference(const std::vector<Candidate>& rows) {
    const auto moment = [&](double origin, int power) {
        return weighted_mean(rows, [&](const std::vector<float>& values) {
            double sum = 0;
            for (const float value : values) sum += std::pow(value - origin, power);
            return sum / static_cast<double>(values.size());
        });
    };
    const double mean = moment(0, 1);
    const double step = std::sqrt(moment(mean, 2)) / 2;
    return [&rows, mean, step](std::size_t a, std::size_t b) {
        const auto bin = [&](float value) {
            return std::clamp(static_cast<int>(std::floor((value - mean) / step)), -4, 3);
        };
        const double share = 1.0 / static_cast<double>(rows[a].values.size());
        std::map<int, double> first;
        std::map<int, double> second;
        std::map<std::pair<int, int>, double> both;
        for (std::size_t c = 0; c < rows[a].values.size(); ++c) {
            first[bin(rows[a].values[c])] += share;
            second[bin(rows[b].values[c])] += share;
            both[{bin(rows[a].values[c]), bin(rows[b].values[c])}] += share;
        }
        double bits = 0;
        for (const auto& [bins, p] : both) {
            bits -= p * (std::log2(p / first[bins.first]) + std::log2(p / second[bins.second]));
        }
        return bits;
    };
}

/// The error of the path through the rows whose bits are set in `stops`.
double path_error(const std::vector<Candidate>& rows, const Grid& distances, unsigned stops) {
    double sum = 0;
    for (unsigned point = 0; point < rows.size(); ++point) {
        const unsigned before = stops & ((2U << point) - 1);
        const unsigned after = stops >> point << point;
        if (before == 0 || after == 0) continue;  // The same for every path.
        sum += rows[point].weight * std::min(distances[point][std::bit_width(before) - 1],
                                             distances[point][std::countr_zero(after)]);
    }
    return sum;
}

/// Makes some rows unfit, and compares the path with every other over the rest.
void expect_best_path(Selector selector, std::vector<Candidate> rows, const auto& distance,
                      std::mt19937& random) {
    Grid distances(rows.size(), std::vector<double>(rows.size()));
    unsigned fit = 0;
    for (std::size_t a = 0; a < rows.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) distances[a][b] = distances[b][a] = distance(a, b);
        rows[a].flaw = a != 1 && a != 2 && random() % 5 == 0 ? 1 : 0;
        fit |= rows[a].flaw == 0 ? 1U << a : 0;
    }
    const int count = 2 + (random() % (std::popcount(fit) - 1));
    const unsigned ends = std::bit_floor(fit) | (fit & -fit);
    const auto is_path = [&](unsigned stops) {
        return std::popcount(stops) == count && (stops & ~fit) == 0 && (stops & ends) == ends;
    };
    double least = INFINITY;
    for (unsigned stops = 0; stops <= fit; ++stops) {
        if (is_path(stops)) least = std::min(least, path_error(rows, distances, stops));
    }
    unsigned found = 0;
    for (const Pick& pick : run_selector(selector, rows, count, 0, {.threads = 1})) {
        found |= 1U << pick.frame;
    }
    ASSERT_TRUE(is_path(found));
    EXPECT_NEAR(path_error(rows, distances, found), least, 1e-4 * least);
}

TEST(Selection, ThePathEqualsBruteForce) {
    learn::for_each_instruction_set([] {
        std::mt19937 random(1);
        for (int trial = 0; trial < 40; ++trial) {
            SCOPED_TRACE(trial);
            const auto rows = random_candidates(random, 3 + (random() % 10), 1 + (random() % 150));
            const Grid points = points_of(rows);
            const auto euclidean = [&](auto a, auto b) {
                return plain_distance(points[a], points[b]);
            };
            expect_best_path(Selector::euclidean, rows, euclidean, random);
            expect_best_path(Selector::information, rows, information_reference(rows), random);

            // Columns that are mixtures of the first two add nothing to Mahalanobis's distance.
            auto flat = random_candidates(random, 6 + (random() % 7), 2);
            for (Candidate& row : flat) {
                std::vector<float>& values = row.values;
                for (int c = 0; c < trial; ++c) {
                    values.push_back((std::cos(c) * values[0]) + (std::sin(c) * values[1]));
                }
            }
            expect_best_path(Selector::mahalanobis, flat, mahalanobis_reference(flat), random);
        }
    });
}

/// Rows near one of some patterns: `lengths[i]` rows of pattern i, one after another.
FeatureTable table_of_scenes(const std::vector<int>& lengths, float unit = 1) {
    std::vector<double> times(std::reduce(lengths.begin(), lengths.end()));
    std::iota(times.begin(), times.end(), 0);
    FeatureTable table(std::move(times));
    std::mt19937 random(2);
    std::normal_distribution<float> normal;
    for (int column = 0; column < 24; ++column) {
        std::vector<float> values;
        for (const int length : lengths) {
            const float level = normal(random);
            for (int i = 0; i < length; ++i)
                values.push_back(unit * (level + normal(random) / 2e4F));
        }
        table.add(std::to_string(column), std::move(values));
    }
    return table;
}

std::vector<int> scenes_of(const std::vector<std::size_t>& rows, std::vector<int> lengths) {
    std::partial_sum(lengths.begin(), lengths.end(), lengths.begin());
    std::vector<int> scenes;
    scenes.reserve(rows.size());
    for (const int row : rows)
        scenes.push_back(std::ranges::upper_bound(lengths, row) - lengths.begin());
    return scenes;
}

TEST(Selection, EachSelectorFindsEachSceneAtAnyScaleAndThreadCount) {
    const std::vector lengths{30, 4, 50, 17, 9};
    for (const Selector selector : every_selector) {
        SCOPED_TRACE(to_string(selector));
        const auto rows = select_rows(table_of_scenes(lengths), {5, selector}, {.threads = 1});
        EXPECT_EQ(scenes_of(rows, lengths), (std::vector{0, 1, 2, 3, 4}));
        for (const float unit : {0x1p-90F, 0x1p+90F}) {
            EXPECT_EQ(select_rows(table_of_scenes(lengths, unit), {5, selector}, {.threads = 3}),
                      rows);
        }
    }
}

TEST(Selection, ABriefSceneOutlivesTheMergingOfALongTable) {
    const std::vector lengths{2500, 1, 1500};
    const auto rows = select_rows(table_of_scenes(lengths), {3, Selector::k_medoids});
    EXPECT_EQ(scenes_of(rows, lengths), (std::vector{0, 1, 2}));
}

TEST(Selection, StandardisingGivesASmallColumnItsSay) {
    FeatureTable table({0, 1, 2, 3, 4, 5});
    table.add("bits", {0, 10, 20, 500, 510, 520});
    for (const char* name : {"a", "b", "c"}) table.add(name, {0, 0, 0, 0, 0, 1});
    EXPECT_EQ(select_rows(table, {.count = 2}), (std::vector<std::size_t>{1, 4}));
    EXPECT_EQ(select_rows(table, {.count = 2, .standardise = true}),
              (std::vector<std::size_t>{2, 5}));
}

TEST(Selection, GivesTheCountOrEveryRowEvenOfEqualRows) {
    for (const Selector selector : every_selector) {
        for (const std::size_t rows : {0, 1, 2, 7}) {
            FeatureTable table{std::vector<double>(rows)};
            table.add("level", std::vector(rows, 3.0F));
            for (const std::size_t count : {1, 2, 5}) {
                const auto chosen = select_rows(table, {static_cast<int>(count), selector});
                EXPECT_EQ(chosen.size(), std::min(count, rows));
                EXPECT_EQ(std::ranges::adjacent_find(chosen, std::greater_equal{}), chosen.end());
            }
        }
    }
}

TEST(Selection, RefusesBadInputAndStopsWhenAsked) {
    FeatureTable table({0, 1});
    EXPECT_THROW((void)select_rows(table), OptionError);
    table.add("fine", {1, 2});
    EXPECT_THROW((void)select_rows(table, {.count = 0}), OptionError);
    std::stop_source source;
    source.request_stop();
    EXPECT_THROW((void)select_rows(table, {}, {.stop = source.get_token()}), Cancelled);
    table.add("broken", {1, NAN});
    EXPECT_THROW((void)select_rows(table), OptionError);
}

TEST(RowPool, StaysBoundedAndKeepsTheWeightTheEndsAndTheUnflawed) {
    constexpr int rows = 6000;
    std::mt19937 random(3);
    RowPool pool;
    std::size_t held = 0;
    for (int row = 0; row < rows; ++row) {
        const float level =
            std::floor(row / 4.0F) + ((random() % 100) / 1e4F);  // Fours that are nearly equal.
        held += pool.add({row, {level}, 1, row % 4 == 2 ? 0 : 1}) ? 0 : 1;
    }
    const std::vector<Candidate> kept = pool.finish();
    EXPECT_EQ(held, most_compared_rows);
    ASSERT_EQ(kept.size(), held);
    EXPECT_EQ(kept.front().number, 0);
    EXPECT_EQ(kept.back().number, rows - 1);
    EXPECT_EQ(std::ranges::count(kept, 0, &Candidate::flaw), rows / 4);
    std::vector<double> weights(rows / 4);
    for (const Candidate& row : kept) weights[row.number / 4] += row.weight;
    EXPECT_EQ(weights, std::vector(rows / 4, 4.0));
}

TEST(RowPool, KeepsEveryRowWithAFlawBelowZero) {
    RowPool pool;
    for (int row = 0; row < 3000; ++row) {
        const bool is_wanted = row < 100;  // And equal, so that merging them would lose nothing.
        pool.add({row, {is_wanted ? 0.0F : row}, 1, is_wanted ? -1 : 0});
    }
    EXPECT_EQ(std::ranges::count(pool.finish(), -1, &Candidate::flaw), 100);
}

}  // namespace
}  // namespace keyreel::select
