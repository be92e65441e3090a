#pragma once

#include "learn/learner.hpp"
#include "learn/training_set.hpp"

// The learners that grow their own trees. `forest_predictor` reads the weights of each.

namespace keyreel::learn {

/// One tree on all rows and columns: entropy, depth 6.
[[nodiscard]] Weights fit_tree(const TrainingSet& set, const FitOptions& options);

/// 128 Gini trees, each on as many rows as there are, drawn with replacement.
[[nodiscard]] Weights fit_forest(const TrainingSet& set, const FitOptions& options);

/// 400 Gini trees. Each draws from both classes, with replacement, as many rows as the smaller one
/// has. A target of a half or more is chosen.
[[nodiscard]] Weights fit_balanced_forest(const TrainingSet& set, const FitOptions& options);

}  // namespace keyreel::learn
