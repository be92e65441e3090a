#pragma once

#include <vector>

#include "core/matrix.hpp"
#include "core/parallel_for.hpp"

namespace keyreel::learn {

/// `score(const float* row)` for each row, where that costs about one pass over the row.
template <class Score>
[[nodiscard]] std::vector<float> score_rows(const Matrix& features, int threads, Score score) {
    std::vector<float> scores(features.rows);
    parallel_blocks(features.rows, 2048, threads, [&](std::size_t row, std::size_t end) {
        for (; row < end; ++row) scores[row] = score(features.row(row).data());
    });
    return scores;
}

}  // namespace keyreel::learn
