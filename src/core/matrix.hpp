#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace keyreel {

/// Numbers without names or times, stored row after row.
struct Matrix {
    std::size_t rows = 0;
    std::size_t columns = 0;
    std::vector<float> values;

    Matrix() = default;
    Matrix(std::size_t row_count, std::size_t column_count)
        : rows(row_count), columns(column_count), values(row_count * column_count) {}

    [[nodiscard]] std::span<float> row(std::size_t index) {
        return std::span(values).subspan(index * columns, columns);
    }
    [[nodiscard]] std::span<const float> row(std::size_t index) const {
        return std::span(values).subspan(index * columns, columns);
    }
};

class FeatureTable;

/// The table's values, without its times.
[[nodiscard]] Matrix to_matrix(const FeatureTable& table);

}  // namespace keyreel
