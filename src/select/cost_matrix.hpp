#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace keyreel::select {

/// What it costs to let each candidate stand for each point.
struct CostMatrix {
    std::size_t candidates = 0;
    std::size_t points = 0;
    std::vector<float> costs;  ///< A row for each candidate. Finite, and not negative.

    [[nodiscard]] std::span<const float> row(std::size_t candidate) const {
        return std::span(costs).subspan(candidate * points, points);
    }
};

}  // namespace keyreel::select
