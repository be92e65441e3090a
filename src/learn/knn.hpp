#pragma once

#include "learn/learner.hpp"
#include "learn/training_set.hpp"

// The mean target of the five nearest training rows, by Euclidean distance. The search is exact,
// and of rows that are equally near, the earlier counts.

namespace keyreel::learn {

[[nodiscard]] Weights fit_knn(const TrainingSet& set, const FitOptions& options);

[[nodiscard]] std::unique_ptr<Predictor> knn_predictor(const Weights& weights, std::size_t columns);

}  // namespace keyreel::learn
