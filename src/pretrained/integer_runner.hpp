#pragma once

#include <memory>

#include "neural/pretrained_graph.hpp"

namespace keyreel::pretrained {

/// Runs a graph on the CPU, with its matrix products in 16-bit integers and all else in floats. A
/// map's result is exactly the same in any batch. `threads` prepare the weights.
[[nodiscard]] std::unique_ptr<neural::Runner> integer_runner(const neural::Graph& graph,
                                                             int threads);

}  // namespace keyreel::pretrained
