#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>
#include <vector>

#include "arrays/arrays.hpp"
#include "core/matrix.hpp"

// Checked values from HDF5 and MATLAB files. Every call throws InputError. Every number is finite,
// and there is at least one.

namespace keyreel::datasets {

inline constexpr std::string_view hdf5_extensions = " h5 hdf5 hdf ";

[[nodiscard]] arrays::NodePtr open_arrays(const std::filesystem::path& file);

[[nodiscard]] arrays::Array finite_numbers(const arrays::Node& node);

// For the rest, sides of length 1 count for nothing.

/// One number over 0.
[[nodiscard]] double positive_number(const arrays::Node& node);

[[nodiscard]] std::vector<double> number_list(const arrays::Node& node);

/// A table as it is stored. A list is one row.
[[nodiscard]] Matrix number_table(const arrays::Node& node);

/// A table with a side of that length, turned so that it has that many `columns`.
[[nodiscard]] Matrix number_table(const arrays::Node& node, double columns);

}  // namespace keyreel::datasets
