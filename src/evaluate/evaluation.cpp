// What an evaluation compares, and in which order. docs/training.md tells the whole of it.

#include "keyreel/evaluation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <iterator>
#include <numeric>
#include <utility>

#include "core/threads.hpp"
#include "evaluate/contenders.hpp"
#include "evaluate/folds.hpp"
#include "evaluate/scoreboard.hpp"
#include "keyreel/error.hpp"

namespace keyreel {
namespace evaluate {
namespace {

using datasets::Split;

void check(const Study& study, const Comparison& comparison) {
    check_threads(study.run.threads);
    check_device(study, comparison.learners);
    if (comparison.folds < 2) throw OptionError("there must be at least 2 folds");
    if (comparison.subsamplers.empty() || comparison.stepwise.empty()) {
        throw OptionError("a grid needs at least one subsampler and one stepwise setting");
    }
    if (!comparison.learners.empty() &&
        std::ranges::count(comparison.methods, Method::multiview) > 0) {
        throw OptionError("method multiview takes no --learner; evaluate it by itself");
    }
    const Comparison plain;
    if (comparison.learners.empty() &&
        (!study.augment.empty() || comparison.subsamplers != plain.subsamplers ||
         comparison.stepwise != plain.stepwise)) {
        throw OptionError("--augment, --subsampler and --stepwise need a --learner");
    }
}

/// The methods to run. An absent one stands for the data set's stored features.
std::vector<std::optional<Method>> methods_for(const Comparison& comparison,
                                               const Collection& collection) {
    std::vector<std::optional<Method>> methods;
    std::ranges::transform(comparison.methods, std::back_inserter(methods),
                           [&](Method method) { return collection.source_for(method); });
    const bool names_others = !comparison.models.empty() || !comparison.scores.empty();
    if (methods.empty() &&
        (!comparison.learners.empty() || (!names_others && collection.has_videos()))) {
        methods.push_back(collection.source_for(Method::automatic));
    }
    return methods;
}

std::vector<Recipe> grid_of(const Comparison& comparison, Method method) {
    std::vector<Recipe> grid;
    for (const Learner learner : comparison.learners) {
        for (const Subsampler subsampler : comparison.subsamplers) {
            for (const bool stepwise : comparison.stepwise) {
                grid.push_back({method, learner, subsampler, stepwise});
            }
        }
    }
    return grid;
}

std::string name_of(const Recipe& recipe, std::optional<Method> method) {
    std::string name =
        fmt::format("{} {}", method ? to_string(*method) : "stored", to_string(recipe.learner));
    if (recipe.subsampler != Subsampler::none) {
        name += fmt::format(" {}", to_string(recipe.subsampler));
    }
    return recipe.stepwise ? name + " stepwise" : name;
}

/// Folds of the first data set's videos that have features.
std::vector<Split> folds_of(const Lessons& lessons, const Study& study, std::size_t count) {
    std::vector<std::size_t> videos;
    for (const Lesson& lesson : lessons.all()) {
        if (!lesson.augments) videos.push_back(lesson.video);
    }
    if (videos.size() < 2) {
        throw InputError(study.dataset.string() +
                         ": folds need at least two videos, and it has one; to test on it, train "
                         "a model on others and name that with --model");
    }
    return deal_folds(std::move(videos), count, study.seed);
}

/// Every video, or those that `splits` test, as often as they do.
std::vector<std::size_t> tested_by(const std::vector<Split>& splits, std::size_t videos) {
    std::vector<std::size_t> tested(splits.empty() ? videos : 0);
    std::iota(tested.begin(), tested.end(), 0);
    for (const Split& split : splits) std::ranges::copy(split.test, std::back_inserter(tested));
    return tested;
}

class Evaluator {
public:
    Evaluator(const Study& study, const Comparison& comparison)
        : study_(study),
          comparison_(comparison),
          protocols_(comparison.protocols.empty()
                         ? std::vector(all_protocols.begin(), all_protocols.end())
                         : comparison.protocols),
          models_(comparison.models.begin(), comparison.models.end()),
          collections_(open_collections(
              study, protocols_,
              std::span(comparison.methods)
                  .first(comparison.learners.empty() ? 0 : comparison.methods.size()))),
          splits_(comparison.splits.empty()
                      ? std::vector<Split>()
                      : datasets::read_splits(comparison.splits, collection().dataset())),
          tested_(tested_by(splits_, collection().size())),
          examiner_(collection(), tested_, std::ranges::count(protocols_, Protocol::cus) > 0) {}

    Evaluation run() {
        // The quick ones first, so that a fault in a file is told before hours of training.
        for (const auto& file : comparison_.scores) {
            outside_.push_back(datasets::read_scores(file, collection().dataset()));
            contenders_.push_back(examiner_.outside(outside_.back(), file.string()));
        }
        for (std::size_t number = 0; number < models_.size(); ++number) {
            std::ranges::move(examiner_.model(models_[number], comparison_.models[number].string()),
                              std::back_inserter(contenders_));
        }
        for (const std::optional<Method> method : methods_for(comparison_, collection())) {
            if (method) contenders_.push_back(examiner_.label_free(*method));
            if (!comparison_.learners.empty()) run_grid(method);
        }
        evaluation_.datasets = reports_of(collections_);
        for (const Protocol protocol : protocols_) add_rows(protocol);
        std::ranges::move(errors_, std::back_inserter(evaluation_.datasets.front().errors));
        return std::move(evaluation_);
    }

private:
    Collection& collection() { return collections_.front(); }

    void run_grid(std::optional<Method> method) {
        const Lessons lessons(collections_, method);
        const std::vector<Split> splits =
            splits_.empty() ? folds_of(lessons, study_, comparison_.folds) : splits_;
        evaluation_.folds = splits.size();
        for (const Recipe& recipe : grid_of(comparison_, method.value_or(Method::automatic))) {
            const std::string name = name_of(recipe, method);
            try {
                contenders_.push_back(examiner_.in_folds(lessons, recipe, splits, name));
            } catch (const InputError& error) {
                errors_.push_back(fmt::format("{} (for {})", error.what(), name));
            }
        }
    }

    void add_rows(Protocol protocol) {
        std::vector<EvaluationRow> rows = score_rows(protocol, collection(), tested_, contenders_);
        if (rows.empty() && !comparison_.protocols.empty()) {
            errors_.push_back(fmt::format(
                "{}: the {} protocol needs labels, videos or short enough shots that it lacks",
                study_.dataset.string(), to_string(protocol)));
        }
        std::ranges::move(rows, std::back_inserter(evaluation_.rows));
    }

    const Study& study_;
    const Comparison& comparison_;
    std::vector<Protocol> protocols_;
    std::vector<Model> models_;
    Collections collections_;
    std::vector<Split> splits_;  ///< From a file; else empty.
    std::vector<std::size_t> tested_;
    Examiner examiner_;
    std::deque<std::vector<std::optional<FeatureTable>>> outside_;
    std::vector<Contender> contenders_;
    std::vector<std::string> errors_;  ///< Of rows that were asked for and can't be given.
    Evaluation evaluation_;
};

}  // namespace
}  // namespace evaluate

Evaluation evaluate_methods(const Study& study, const Comparison& comparison) {
    evaluate::check(study, comparison);
    return evaluate::Evaluator(study, comparison).run();
}

}  // namespace keyreel
