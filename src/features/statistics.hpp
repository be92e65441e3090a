#pragma once

#include <span>

namespace keyreel::features {

struct Moments {
    float mean = 0;
    float deviation = 0;  ///< Of the population.
};

/// `values` must not be empty.
[[nodiscard]] Moments moments_of(std::span<const float> values);

}  // namespace keyreel::features
