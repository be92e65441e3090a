#pragma once

#include <cstddef>
#include <vector>

#include "keyreel/feature_table.hpp"

namespace keyreel::select {

/// A table's rows as a selector takes them: of a size at which their squares can be summed.
class TableRows {
public:
    /// `table` must outlive this. With `standardise`, each column gets mean 0 and deviation 1.
    /// Throws OptionError if the table has no column, or a value that is not finite.
    TableRows(const FeatureTable& table, bool standardise);

    [[nodiscard]] std::vector<float> operator[](std::size_t row) const;

private:
    struct Column {
        const float* values;
        double origin = 0;
        double factor = 1;
    };
    std::vector<Column> columns_;
};

}  // namespace keyreel::select
