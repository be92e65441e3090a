#include "features/deep_cues.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/matrix.hpp"

namespace keyreel::features {
namespace {

float cosine_of(std::span<const float> a, std::span<const float> b) {
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0F);
}

Matrix directions_of(const FeatureTable& table) {
    const auto columns = deep_columns_of(table);
    Matrix directions(table.rows(), columns.size());
    for (std::size_t index = 0; index < directions.rows; ++index) {
        const std::span<float> row = directions.row(index);
        for (std::size_t i = 0; i < row.size(); ++i) row[i] = columns[i]->values[index];
        const float length = std::max(std::sqrt(cosine_of(row, row)), 1e-9F);
        for (float& value : row) value /= length;
    }
    return directions;
}

}  // namespace

std::vector<const FeatureTable::Column*> deep_columns_of(const FeatureTable& table) {
    std::vector<const FeatureTable::Column*> columns;
    for (const FeatureTable::Column& column : table.columns()) {
        if (column.name.starts_with("deep_")) columns.push_back(&column);
    }
    return columns;
}

FeatureTable deep_cues_of(const FeatureTable& table) {
    const Matrix looks = directions_of(table);
    const std::size_t rows = looks.rows;
    const std::size_t compared = std::min<std::size_t>(rows, 256);
    std::vector<float> change(rows);
    std::vector<float> novelty(rows);
    std::vector<float> recurrence(rows);
    for (std::size_t row = 0; row < rows; ++row) {
        const auto distance = [&](std::size_t to) {
            return 1 - cosine_of(looks.row(row), looks.row(to));
        };
        change[row] = distance(row - std::min<std::size_t>(row, 2));
        novelty[row] = distance(row - std::min<std::size_t>(row, 4));
        for (std::size_t back = 4; back <= std::min<std::size_t>(row, 60); ++back) {
            novelty[row] = std::min(novelty[row], distance(row - back));
        }
        for (std::size_t i = 0; i < compared; ++i) {
            recurrence[row] += std::exp(-distance(i * rows / compared) / 0.2F) / compared;
        }
    }
    FeatureTable cues({table.times().begin(), table.times().end()});
    cues.add("scene_change", std::move(change));
    cues.add("scene_novelty", std::move(novelty));
    cues.add("scene_recurrence", std::move(recurrence));
    return cues;
}

}  // namespace keyreel::features
