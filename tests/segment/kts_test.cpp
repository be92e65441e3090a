#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <random>

#include "keyreel/error.hpp"
#include "keyreel/keyshots.hpp"

namespace keyreel {
namespace {

constexpr std::size_t axes = 4;
using Row = std::array<float, axes>;
using Points = std::vector<std::size_t>;

FeatureTable table_of(const std::vector<Row>& rows) {
    std::vector<double> times(rows.size());
    std::iota(times.begin(), times.end(), 0.0);
    FeatureTable table(times);
    for (std::size_t axis = 0; axis < axes; ++axis) {
        std::vector<float> values(rows.size());
        std::ranges::transform(rows, values.begin(), [&](const Row& row) { return row[axis]; });
        table.add(std::to_string(axis), values);
    }
    return table;
}

/// Straight from the definition.
double objective(std::vector<Row> rows, Points points) {
    for (Row& row : rows) {
        const float length =
            std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.F));
        for (float& value : row) value = length == 0 ? 0 : value / length;
    }
    const auto n = static_cast<double>(rows.size());
    const auto m = static_cast<double>(points.size());
    points.push_back(rows.size());
    double scatter = 0;
    std::size_t first = 0;
    for (const std::size_t end : points) {
        for (std::size_t axis = 0; axis < axes; ++axis) {
            double mean = 0;
            for (auto i = first; i < end; ++i)
                mean += rows[i][axis] / static_cast<double>(end - first);
            for (auto i = first; i < end; ++i) scatter += std::pow(rows[i][axis] - mean, 2);
        }
        first = end;
    }
    return (scatter / n) + (m == 0 ? 0 : m / (2 * n) * (std::log(n / m) + 1));
}

TEST(Kts, EqualsBruteForce) {
    std::mt19937 random(1);
    std::normal_distribution<float> normal;
    std::size_t points_found = 0;
    for (int trial = 0; trial < 150; ++trial) {
        std::vector<Row> rows(1 + (random() % 10));
        Row scene{};  // Until the first change, rows may have no length.
        for (Row& row : rows) {
            if (random() % 3 == 0) std::ranges::generate(scene, [&] { return normal(random); });
            row = scene;
            for (float& value : row) value += normal(random) * 0.3F * static_cast<float>(trial % 3);
        }
        double least = INFINITY;
        for (unsigned cuts = 0; cuts < 1U << rows.size(); cuts += 2) {
            Points points;
            for (std::size_t row = 1; row < rows.size(); ++row) {
                if ((cuts >> row & 1) != 0) points.push_back(row);
            }
            least = std::min(least, objective(rows, points));
        }
        const Points found = find_change_points(table_of(rows));
        EXPECT_NEAR(objective(rows, found), least, 1e-6) << trial;
        points_found += found.size();
    }
    EXPECT_GT(points_found, 100);
}

TEST(Kts, FindsEveryChangeOfALongTableAndNoneAtItsWindows) {
    std::mt19937 random(2);
    std::normal_distribution<float> noise(0, 0.05F);
    std::vector<Row> rows;
    Points changes;
    for (std::size_t scene = 0; scene < 40; ++scene) {
        if (scene > 0) changes.push_back(rows.size());
        const std::size_t length = scene == 25 ? max_exact_kts_rows + 100 : 20 + (random() % 100);
        for (std::size_t i = 0; i < length; ++i) {
            Row& row = rows.emplace_back();
            std::ranges::generate(row, [&] { return noise(random); });
            row[scene % axes] += 1;
        }
    }
    EXPECT_EQ(find_change_points(table_of(rows)), changes);
}

TEST(Kts, FindsNothingInNothing) {
    EXPECT_EQ(find_change_points(table_of({})), Points{});
    EXPECT_EQ(find_change_points(table_of(std::vector(50, Row{1, 2, 3, 4}))), Points{});
}

TEST(Kts, RefusesValuesThatAreNotFiniteAndStopsWhenAsked) {
    EXPECT_THROW(std::ignore = find_change_points(table_of({{1, NAN, 0, 0}})), OptionError);
    std::stop_source stop;
    stop.request_stop();
    EXPECT_THROW(std::ignore = find_change_points(table_of({Row{}}), {.stop = stop.get_token()}),
                 Cancelled);
}

}  // namespace
}  // namespace keyreel
