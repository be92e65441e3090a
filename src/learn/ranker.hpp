#pragma once

#include "learn/learner.hpp"

// Learns which rows of a video stand above its others: ridge regression within videos, smoothed
// over time. It sets its penalty and its smoothing by folds of the videos that it is given.

namespace keyreel::learn {

/// Throws InputError, with the cause alone, unless the targets vary within some video.
[[nodiscard]] Weights fit_ranker(std::span<const Example> examples, const FitOptions& options);

[[nodiscard]] std::unique_ptr<Predictor> ranker_predictor(const Weights& weights,
                                                          std::size_t columns);

}  // namespace keyreel::learn
