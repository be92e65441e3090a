#pragma once

#include "learn/learner.hpp"
#include "learn/training_set.hpp"

// Gaussian naive Bayes. A row with target t counts t times as chosen and 1 - t times as not.

namespace keyreel::learn {

[[nodiscard]] Weights fit_naive_bayes(const TrainingSet& set, const FitOptions& options);

[[nodiscard]] std::unique_ptr<Predictor> naive_bayes_predictor(const Weights& weights,
                                                               std::size_t columns);

}  // namespace keyreel::learn
