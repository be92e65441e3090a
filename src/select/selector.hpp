#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "keyreel/analysis.hpp"
#include "keyreel/method.hpp"
#include "select/row_pool.hpp"
#include "select/view.hpp"

namespace keyreel::select {

/// Picks `count` of the candidates that have no more than `worst_flaw`, or all of those if they are
/// no more, to stand for all. A pick has its candidate's number, and as its seconds the weight that
/// lies nearest to it. Throws Cancelled.
[[nodiscard]] std::vector<Pick> run_selector(Selector selector,
                                             std::span<const Candidate> candidates,
                                             std::size_t count, int worst_flaw,
                                             const RunOptions& run);

}  // namespace keyreel::select
