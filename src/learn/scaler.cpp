#include "learn/scaler.hpp"

#include <algorithm>
#include <cmath>

#include "learn/statistics.hpp"

namespace keyreel::learn {
namespace {

/// A deviation under this share of the mean is the rounding noise of single precision.
constexpr double noise = 1e-6;

/// How many deviations a value may lie beyond the farthest in training.
constexpr double spare_deviations = 3;

}  // namespace

Scaler fit_scaler(std::span<const Example> examples) {
    const Spread spread = spread_of(rows_of(examples));
    Scaler scaler;
    for (std::size_t column = 0; column < spread.mean.size(); ++column) {
        const double mean = spread.mean[column];
        const auto deviation = static_cast<float>(spread.deviation[column]);
        const double reach = std::max(spread.greatest[column] - mean, mean - spread.least[column]);
        const bool varies = deviation > noise * std::abs(mean);
        scaler.mean.push_back(static_cast<float>(mean));
        scaler.deviation.push_back(varies ? deviation : 0);
        scaler.limit.push_back(varies ? static_cast<float>(reach / deviation + spare_deviations)
                                      : 0);
    }
    return scaler;
}

void scale(const Scaler& scaler, Matrix& features) {
    for (std::size_t index = 0; index < features.rows; ++index) {
        const std::span<float> row = features.row(index);
        for (std::size_t column = 0; column < row.size(); ++column) {
            const float deviation = scaler.deviation[column];
            const float limit = scaler.limit[column];
            const float offset = row[column] - scaler.mean[column];
            const bool tells = deviation > 0 && !std::isnan(offset);
            row[column] = tells ? std::clamp(offset / deviation, -limit, limit) : 0;
        }
    }
}

}  // namespace keyreel::learn
