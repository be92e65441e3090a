#pragma once

#include <filesystem>

#include "keyreel/feature_table.hpp"

namespace keyreel {

/// Throws what write_features() would for this destination, so call it before the work:
/// OptionError for an unknown extension, OutputError if `file` is in the way or can't be made.
void check_feature_file(const std::filesystem::path& file, bool overwrite);

/// Writes the table whole or not at all, in the format that the extension names:
/// - `.csv`: a header, then `time` and the columns.
/// - `.npy`: the same numbers as one two-dimensional array of float64.
/// - `.h5`: `features` (float32, a row for each time), `time` (float64) and `names`.
void write_features(const FeatureTable& table, const std::filesystem::path& file, bool overwrite);

}  // namespace keyreel
