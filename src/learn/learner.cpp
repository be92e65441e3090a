#include "learn/learner.hpp"

#include <stdexcept>

#include "learn/forest.hpp"
#include "learn/knn.hpp"
#include "learn/logistic.hpp"
#include "learn/naive_bayes.hpp"
#include "learn/network.hpp"
#include "learn/ranker.hpp"
#include "learn/training_set.hpp"
#include "learn/trees.hpp"
#include "learn/xgboost.hpp"

namespace keyreel::learn {

Weights fit(Learner learner, std::span<const Example> examples, const FitOptions& options) {
    const TrainingSet set(examples);
    if (set.columns == 0) throw std::logic_error("a learner was given no rows or no columns");
    switch (learner) {
        case Learner::naive_bayes:
            return fit_naive_bayes(set, options);
        case Learner::knn:
            return fit_knn(set, options);
        case Learner::logistic:
            return fit_logistic(set, options);
        case Learner::tree:
            return fit_tree(set, options);
        case Learner::forest:
            return fit_forest(set, options);
        case Learner::balanced_forest:
            return fit_balanced_forest(set, options);
        case Learner::xgboost:
            return fit_xgboost(set, options);
        case Learner::lstm:
        case Learner::cnn:
            return fit_network(learner, examples, options);
        case Learner::ranker:
            return fit_ranker(examples, options);
    }
    throw std::logic_error("unknown learner");
}

std::unique_ptr<Predictor> make_predictor(Learner learner, const Weights& weights,
                                          std::size_t columns) {
    switch (learner) {
        case Learner::naive_bayes:
            return naive_bayes_predictor(weights, columns);
        case Learner::knn:
            return knn_predictor(weights, columns);
        case Learner::logistic:
            return logistic_predictor(weights, columns);
        case Learner::tree:
        case Learner::forest:
        case Learner::balanced_forest:
            return forest_predictor(weights, columns);
        case Learner::xgboost:
            return boosted_predictor(weights, columns);
        case Learner::lstm:
        case Learner::cnn:
            return network_predictor(learner, weights, columns);
        case Learner::ranker:
            return ranker_predictor(weights, columns);
    }
    throw std::logic_error("unknown learner");
}

}  // namespace keyreel::learn
