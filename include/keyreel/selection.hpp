#pragma once

#include <cstddef>
#include <vector>

#include "keyreel/analysis.hpp"
#include "keyreel/feature_table.hpp"
#include "keyreel/method.hpp"

// The multiview method's selectors, for any table. docs/multiview.md describes them.

namespace keyreel {

struct SelectionOptions {
    int count = 10;  ///< From 1 to `max_keyframes`.
    Selector selector = Selector::k_medoids;
    bool standardise = false;  ///< Give the columns equal say: for those of unlike units.
};

/// The rows, ascending, that best stand for all of `table`: `count` of them, or all if it has no
/// more. A shortest path of two or more includes the first row and the last. Time grows linearly
/// with the table, and memory not at all. Of `run`, the threads, the progress and the stop apply.
/// Throws OptionError if the count is out of range or a value is not finite, and Cancelled.
[[nodiscard]] std::vector<std::size_t> select_rows(const FeatureTable& table,
                                                   const SelectionOptions& options = {},
                                                   const RunOptions& run = {});

}  // namespace keyreel
