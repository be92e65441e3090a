#include "features/standing.hpp"

#include <algorithm>
#include <cmath>

#include "features/statistics.hpp"

namespace keyreel::features {

void add_standings(const FeatureTable& table, std::span<const CueWeight> weights,
                   std::span<double> sums) {
    constexpr float most_deviations = 3;
    if (sums.empty()) return;
    for (const auto& [cue, weight, least_deviation] : weights) {
        const auto column = std::ranges::find(table.columns(), cue, &FeatureTable::Column::name);
        if (column == table.columns().end()) continue;
        const auto [mean, deviation] = moments_of(column->values);
        for (std::size_t row = 0; row < sums.size(); ++row) {
            const float standing =
                (column->values[row] - mean) / std::max(deviation, least_deviation);
            sums[row] += weight * std::clamp(standing, -most_deviations, most_deviations);
        }
    }
}

std::vector<double> squash_standings(std::span<const double> sums) {
    std::vector<double> scores(sums.size());
    for (std::size_t row = 0; row < sums.size(); ++row) {
        const double before = sums[row > 0 ? row - 1 : row];
        const double after = sums[std::min(row + 1, sums.size() - 1)];
        const double smooth = (before + (2 * sums[row]) + after) / 4;
        scores[row] = 1 / (1 + std::exp(-smooth));
    }
    return scores;
}

}  // namespace keyreel::features
