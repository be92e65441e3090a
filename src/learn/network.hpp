#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "learn/learner.hpp"

// The LSTM and the 1D-CNN, which read each video's rows in time order. `learner` is one of the two.
// Only fitting and predicting load the neural module.

namespace keyreel::learn {

/// Throws OptionError if the device is not there.
[[nodiscard]] Weights fit_network(Learner learner, std::span<const Example> examples,
                                  const FitOptions& options);

[[nodiscard]] std::unique_ptr<Predictor> network_predictor(Learner learner, const Weights& weights,
                                                           std::size_t columns);

}  // namespace keyreel::learn
