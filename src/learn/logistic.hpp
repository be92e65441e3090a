#pragma once

#include "learn/learner.hpp"
#include "learn/training_set.hpp"

// Logistic regression with an L2 penalty, C = 10, that spares the intercept.

namespace keyreel::learn {

[[nodiscard]] Weights fit_logistic(const TrainingSet& set, const FitOptions& options);

[[nodiscard]] std::unique_ptr<Predictor> logistic_predictor(const Weights& weights,
                                                            std::size_t columns);

}  // namespace keyreel::learn
