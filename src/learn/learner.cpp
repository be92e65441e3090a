#include "learn/learner.hpp"

#include <stdexcept>

#include "learn/naive_bayes.hpp"
#include "learn/network.hpp"
#include "learn/training_set.hpp"

namespace keyreel::learn {

Weights fit(Learner learner, std::span<const Example> examples, const FitOptions& options) {
    const TrainingSet set(examples);
    if (set.columns == 0) throw std::logic_error("a learner was given no rows or no columns");
    switch (learner) {
        case Learner::naive_bayes:
            return fit_naive_bayes(set, options);
        case Learner::lstm:
        case Learner::cnn:
            return fit_network(learner, examples, options);
        default:
            break;
    }
    throw std::logic_error("unknown learner");
}

std::unique_ptr<Predictor> make_predictor(Learner learner, const Weights& weights,
                                          std::size_t columns) {
    switch (learner) {
        case Learner::naive_bayes:
            return naive_bayes_predictor(weights, columns);
        case Learner::lstm:
        case Learner::cnn:
            return network_predictor(learner, weights, columns);
        default:
            break;
    }
    throw std::logic_error("unknown learner");
}

}  // namespace keyreel::learn
