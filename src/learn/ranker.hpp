#pragma once

#include "learn/learner.hpp"

// Learns which rows of a video stand above its others. docs/importance.md gives the recipe.

namespace keyreel::learn {

[[nodiscard]] Weights fit_ranker(std::span<const Example> examples, const FitOptions& options);

[[nodiscard]] std::unique_ptr<Predictor> ranker_predictor(const Weights& weights,
                                                          std::size_t columns);

}  // namespace keyreel::learn
