#pragma once

#include <algorithm>
#include <cmath>

namespace keyreel::learn {

[[nodiscard]] inline double to_probability(double log_odds) {
    return 1 / (1 + std::exp(-log_odds));
}

/// Finite, even for 0 and 1.
[[nodiscard]] inline double to_log_odds(double probability) {
    const double bounded = std::clamp(probability, 1e-7, 1 - 1e-7);
    return std::log(bounded / (1 - bounded));
}

}  // namespace keyreel::learn
