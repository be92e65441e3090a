#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "learn/learner.hpp"

namespace keyreel::learn {

/// The columns, ascending, that stepwise linear regression of the targets selects. A column enters
/// at p < 0.05 and leaves at p > 0.10; one that is constant, or follows from those selected, never
/// enters. If none is selected, the result is the best single column.
/// `examples` have at least one row among them.
[[nodiscard]] std::vector<std::int32_t> select_stepwise(std::span<const Example> examples);

}  // namespace keyreel::learn
