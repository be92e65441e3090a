#pragma once

#include <vector>

#include "core/module.hpp"
#include "learn/learner.hpp"
#include "learn/training_set.hpp"
#include "learn/trees.hpp"

namespace keyreel::learn {

struct XgboostModule {
    static constexpr const char* module_name = "xgboost";

    /// Trees whose answers add up to log-odds.
    std::vector<Tree> (*boost)(const TrainingSet& set, const FitOptions& options);
};

/// 400 trees for the logistic loss. `boosted_predictor` reads the weights, and needs no XGBoost.
[[nodiscard]] inline Weights fit_xgboost(const TrainingSet& set, const FitOptions& options) {
    return to_weights(load_module<XgboostModule>().boost(set, options));
}

}  // namespace keyreel::learn
