#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace keyreel {

/// Measurements of a video: a row for each of some instants, and named columns.
class FeatureTable {
public:
    struct Column {
        std::string name;
        std::vector<float> values;  ///< One for each row.
    };

    /// `times` are when the rows begin, in seconds of the source, ascending.
    explicit FeatureTable(std::vector<double> times);

    /// The name must be new, and the values as many as the rows.
    void add(std::string name, std::vector<float> values);

    [[nodiscard]] std::size_t rows() const { return times_.size(); }
    [[nodiscard]] std::span<const double> times() const { return times_; }

    /// In the order in which they were added.
    [[nodiscard]] std::span<const Column> columns() const { return columns_; }

    /// The column must exist.
    [[nodiscard]] std::span<const float> operator[](std::string_view name) const;

private:
    std::vector<double> times_;
    std::vector<Column> columns_;
};

}  // namespace keyreel
