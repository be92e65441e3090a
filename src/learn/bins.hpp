#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "learn/training_set.hpp"

namespace keyreel::learn {

using Bin = std::uint16_t;

/// A column whose values are replaced by the numbers of their bins, which rise with them. Equal
/// values share a bin. Each value has its own if there are enough; else they are about equally
/// full.
struct BinnedColumn {
    std::size_t bin_count = 0;
    std::vector<Bin> bins;  ///< For each row.
};

/// `bin_limit` is at most 65,536. `progress` may be empty.
[[nodiscard]] std::vector<BinnedColumn> bin_columns(const TrainingSet& set, std::size_t bin_limit,
                                                    int threads,
                                                    const std::function<void(double)>& progress);

}  // namespace keyreel::learn
