#pragma once

#include <cmath>

namespace keyreel::learn {

inline double sigmoid(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

}  // namespace keyreel::learn
