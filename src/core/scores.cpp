#include "core/scores.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace keyreel {

std::vector<bool> highest_of(std::span<const float> values) {
    std::vector<std::size_t> rows(values.size());
    std::iota(rows.begin(), rows.end(), 0);
    std::ranges::stable_sort(rows, std::greater{}, [&](std::size_t row) { return values[row]; });
    std::vector<bool> marks(values.size());
    for (const std::size_t row : std::span(rows).first(count_for(best_share, std::ssize(rows)))) {
        marks[row] = true;
    }
    return marks;
}

std::ptrdiff_t count_for(double share, std::ptrdiff_t all) {
    return std::clamp(std::lround(share * static_cast<double>(all)), 1L, all);
}

}  // namespace keyreel
