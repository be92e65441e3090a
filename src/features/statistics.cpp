#include "features/statistics.hpp"

#include <cmath>
#include <numeric>

namespace keyreel::features {

Moments moments_of(std::span<const float> values) {
    const auto count = static_cast<double>(values.size());
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    double squares = 0;
    for (const float value : values) squares += (value - mean) * (value - mean);
    return {static_cast<float>(mean), static_cast<float>(std::sqrt(squares / count))};
}

}  // namespace keyreel::features
