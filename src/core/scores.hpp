#pragma once

#include <vector>

namespace keyreel {

/// What a method or a model makes of the rows of a feature table.
struct Scores {
    std::vector<float> values;  ///< For each row, from 0 to 1.
    std::vector<bool> chosen;   ///< For each row: whether it would keep it, given no budget.
};

}  // namespace keyreel
