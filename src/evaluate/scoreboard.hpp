#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "evaluate/collection.hpp"
#include "evaluate/contenders.hpp"
#include "keyreel/evaluation.hpp"

namespace keyreel::evaluate {

/// The figures of each answer. Throws InputError and Cancelled.
[[nodiscard]] std::vector<Figures> score_answers(Protocol protocol, const Collection& collection,
                                                 std::span<const Answer> answers);

/// The rows of `protocol`: the baselines on all `tested` videos, the baselines again for each
/// smaller set that some contenders answered, and the contenders. A video counts as often as it is
/// listed. Rows of which the protocol says nothing are left out.
[[nodiscard]] std::vector<EvaluationRow> score_rows(Protocol protocol, const Collection& collection,
                                                    const std::vector<std::size_t>& tested,
                                                    const std::vector<Contender>& contenders);

}  // namespace keyreel::evaluate
