#pragma once

#include <span>

#include "evaluate/contenders.hpp"
#include "evaluate/folds.hpp"

namespace keyreel::evaluate {

/// One setting of a grid: its answers in the outer folds, and in `InnerFolds::fits`.
struct Candidate {
    Contender outer;
    Contender inner;
};

/// For each outer fold, the answers of the candidate with the best mean of the protocol's main
/// figure in that fold's inner ones; of equals, the first. No label of a video that the outer fold
/// tests, nor of a copy of one, has a say. There is at least one candidate. Throws Cancelled.
[[nodiscard]] Contender choose_nested(Protocol protocol, const Collection& collection,
                                      std::span<const datasets::Split> outer,
                                      const InnerFolds& inner,
                                      std::span<const Candidate> candidates);

}  // namespace keyreel::evaluate
