// What an evaluation compares, and in which order. docs/training.md tells the whole of it.

#include "keyreel/evaluation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <iterator>
#include <numeric>
#include <utility>

#include "evaluate/contenders.hpp"
#include "evaluate/folds.hpp"
#include "evaluate/nested.hpp"
#include "evaluate/scoreboard.hpp"
#include "keyreel/error.hpp"
#include "methods/fusion.hpp"

namespace keyreel {
namespace evaluate {
namespace {

using datasets::Split;

/// The first data set's videos that have features.
std::vector<std::size_t> videos_in(const Lessons& lessons) {
    std::vector<std::size_t> videos;
    for (const Lesson& lesson : lessons.all()) {
        if (!lesson.augments) videos.push_back(lesson.video);
    }
    return videos;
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
    Evaluator(const Study& study, const Comparison& comparison, std::span<const Model> models)
        : study_(study),
          comparison_(comparison),
          protocols_(comparison.protocols.empty()
                         ? std::vector(all_protocols.begin(), all_protocols.end())
                         : comparison.protocols),
          models_(models),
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
        const std::vector<Source> sources = sources_of(comparison_, collection());
        measure_fused(sources);
        if (!comparison_.learners.empty()) prepare_grid(sources);
        for (std::size_t place = 0; place < sources.size(); ++place) {
            const Source& source = sources[place];
            if (source.features) contenders_.push_back(examiner_.label_free(source));
            for (const Setting& setting : settings_of(comparison_, study_, source)) {
                try_setting(lessons_[place], setting);
            }
        }
        evaluation_.datasets = reports_of(collections_);
        for (const Protocol protocol : protocols_) add_rows(protocol);
        std::ranges::move(errors_, std::back_inserter(evaluation_.datasets.front().errors));
        return std::move(evaluation_);
    }

private:
    Collection& collection() { return collections_.front(); }

    /// Takes all that the fusion method's sources join from one decoding of each video.
    void measure_fused(std::span<const Source> sources) {
        methods::SecondSets sets;
        for (const Source& source : sources) {
            if (source.features) sets = methods::joined(sets, methods::sets_of(*source.features));
        }
        for (Collection& each : collections_) {
            each.measure_seconds(sets, {{}, comparison_.backbone, comparison_.object_rate});
        }
    }

    /// All sources get the same folds, of the videos that have all their features.
    void prepare_grid(std::span<const Source> sources) {
        for (const Source& source : sources) lessons_.emplace_back(collections_, source.features);
        std::vector<std::size_t> usable = videos_in(lessons_.front());
        for (const Lessons& lessons : lessons_) {
            const std::vector<std::size_t> own = videos_in(lessons);
            std::erase_if(usable, [&](auto video) { return std::ranges::count(own, video) == 0; });
        }
        if (splits_.empty() && usable.size() < 2) {
            throw InputError(study_.dataset.string() +
                             ": folds need at least two videos, and it has one; to test on it, "
                             "train a model on others and name that with --model");
        }
        if (splits_.empty()) splits_ = deal_folds(usable, comparison_.folds, study_.seed);
        evaluation_.folds = splits_.size();
        if (!comparison_.nested) return;
        if (std::ranges::any_of(splits_, [](auto& split) { return split.train.size() < 2; })) {
            throw InputError(study_.dataset.string() +
                             ": --nested needs at least two videos to learn from in each fold");
        }
        inner_ = inner_folds(splits_, study_.seed);
    }

    void try_setting(const Lessons& lessons, const Setting& setting) {
        std::string_view where;
        try {
            contenders_.push_back(examiner_.in_folds(lessons, setting, splits_));
            if (!comparison_.nested) return;
            where = ", in inner folds";
            candidates_.push_back(
                {contenders_.back(), examiner_.in_folds(lessons, setting, inner_.fits)});
        } catch (const InputError& error) {
            errors_.push_back(fmt::format("{} (for {}{})", error.what(), setting.name, where));
        }
    }

    void add_rows(Protocol protocol) {
        std::vector<Contender> contenders = contenders_;
        if (!candidates_.empty()) {
            contenders.push_back(
                choose_nested(protocol, collection(), splits_, inner_, candidates_));
        }
        std::vector<EvaluationRow> rows = score_rows(protocol, collection(), tested_, contenders);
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
    std::span<const Model> models_;
    Collections collections_;
    std::vector<Split> splits_;  ///< From a file; else empty until folds are dealt.
    std::vector<std::size_t> tested_;
    Examiner examiner_;
    std::deque<std::vector<std::optional<FeatureTable>>> outside_;
    std::vector<Lessons> lessons_;  ///< For each source, if there are learners.
    InnerFolds inner_;
    std::vector<Contender> contenders_;
    std::vector<Candidate> candidates_;  ///< For the nested choice.
    std::vector<std::string> errors_;    ///< Of rows that were asked for and can't be given.
    Evaluation evaluation_;
};

}  // namespace
}  // namespace evaluate

Evaluation evaluate_methods(const Study& study, const Comparison& comparison) {
    const std::vector<Model> models(comparison.models.begin(), comparison.models.end());
    evaluate::check_options(study, comparison, models);
    return evaluate::Evaluator(study, comparison, models).run();
}

}  // namespace keyreel
