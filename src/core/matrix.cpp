#include "core/matrix.hpp"

#include "keyreel/feature_table.hpp"

namespace keyreel {

Matrix to_matrix(const FeatureTable& table) {
    Matrix matrix(table.rows(), table.columns().size());
    for (std::size_t row = 0; row < matrix.rows; ++row) {
        float* value = matrix.row(row).data();
        for (const FeatureTable::Column& column : table.columns()) *value++ = column.values[row];
    }
    return matrix;
}

}  // namespace keyreel
