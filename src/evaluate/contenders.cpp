#include "evaluate/contenders.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/parallel_map.hpp"
#include "core/stopwatch.hpp"
#include "core/threads.hpp"
#include "methods/analysis.hpp"
#include "methods/features.hpp"

namespace keyreel::evaluate {
namespace {

/// Scores of 0 and 1 alone are a choice already.
Scores choose_by(std::span<const float> values) {
    Scores scores{.values = {values.begin(), values.end()}};
    if (std::ranges::all_of(values, [](float value) { return value == 0 || value == 1; })) {
        scores.chosen.assign(values.begin(), values.end());
    } else {
        scores.chosen = highest_of(scores.values);
    }
    return scores;
}

/// Throws InputError unless the model learned from features like these.
void check_fits(const learn::Inputs& inputs, const Features& features, const std::string& model,
                const std::string& video) {
    const auto fault = [&](std::string_view cause) {
        return InputError(fmt::format("{}: {}", model, cause));
    };
    if (inputs.columns != column_names(features.table)) {
        throw fault(fmt::format("it learned from {} features that are not the {} of {}",
                                inputs.columns.size(), features.table.columns().size(), video));
    }
    if (inputs.features && *inputs.features != features.options) {
        throw fault(
            fmt::format("it learned from HEVC as it is, and {} has to be coded anew; train "
                        "it with --reencode",
                        video));
    }
}

}  // namespace

Examiner::Examiner(Collection& collection, std::vector<std::size_t> tested, bool wants_keyframes)
    : collection_(collection),
      tested_(std::move(tested)),
      wants_keyframes_(wants_keyframes),
      threads_(thread_count(collection.study().run.threads)) {}

Contender Examiner::label_free(Method method) {
    Contender contender{std::string(to_string(method))};
    const Measured& measured = collection_.features(features_for(collection_.study(), method));
    for (const std::size_t video : tested_) {
        const std::optional<Features>& features = measured[video];
        if (!features) continue;
        const FeatureTable& table = features->table;
        const auto score = [&] { return methods::score(table, method, {}, threads_); };
        ask(contender, video, table, score, method, false);
    }
    return contender;
}

std::vector<Contender> Examiner::model(const Model& model, const std::string& name) {
    const learn::Model& content = model.content();
    Contender unseen{name};
    Contender seen{name + " (trained on these)"};
    if (!content.inputs.features && !collection_.stores_features()) {
        throw InputError(
            fmt::format("{}: it learned from an HDF5 file's features, and {} stores none", name,
                        collection_.report().path.string()));
    }
    const Measured& measured = collection_.features(content.inputs.features);
    for (const std::size_t video : tested_) {
        const std::optional<Features>& features = measured[video];
        if (!features) continue;
        check_fits(content.inputs, *features, name, collection_.dataset().videos[video].name);
        const FeatureTable& table = features->table;
        const auto score = [&] { return learn::predict(content, to_matrix(table), threads_); };
        const bool is_seen = std::ranges::count(content.videos, collection_.identity(video)) > 0;
        ask(is_seen ? seen : unseen, video, table, score, model.method(), true);
    }
    return {std::move(unseen), std::move(seen)};
}

Contender Examiner::outside(const std::vector<std::optional<FeatureTable>>& scores,
                            std::string name) const {
    Contender contender{std::move(name)};
    for (const std::size_t video : tested_) {
        const std::optional<FeatureTable>& table = scores[video];
        if (!table) continue;
        const auto score = [&] { return choose_by((*table)["score"]); };
        ask(contender, video, *table, score, Method::automatic, true);
    }
    return contender;
}

Contender Examiner::in_folds(const Lessons& lessons, const Recipe& recipe,
                             std::span<const datasets::Split> splits, std::string name) const {
    Contender contender{std::move(name), recipe};
    const Stopwatch stopwatch;
    const std::vector<learn::Model> models = fit_folds(lessons, recipe, splits, contender.name);
    contender.seconds = stopwatch.seconds();
    for (std::size_t fold = 0; fold < splits.size(); ++fold) {
        for (const Lesson& lesson : lessons.all()) {
            if (!lesson.is_among(splits[fold].test)) continue;
            const FeatureTable& table = *lesson.table;
            const auto score = [&] {
                return learn::predict(models[fold], to_matrix(table), threads_);
            };
            ask(contender, lesson.video, table, score, recipe.method, true);
        }
    }
    return contender;
}

std::vector<learn::Model> Examiner::fit_folds(const Lessons& lessons, const Recipe& recipe,
                                              std::span<const datasets::Split> splits,
                                              std::string_view stage) const {
    // Networks this small gain nothing from a second thread, so their folds run side by side.
    RunOptions run = collection_.study().run;
    run.threads = is_network(recipe.learner) ? threads_ : 1;
    return parallel_map(splits.size(), run, stage, [&](std::size_t fold) {
        std::set<std::string> held_out;
        for (const std::size_t video : splits[fold].test) {
            held_out.insert(collection_.identity(video));
        }
        const auto admit = [&](const Lesson& lesson) {
            return (lesson.augments || lesson.is_among(splits[fold].train)) &&
                   !held_out.contains(lesson.identity);
        };
        return lessons.fit(recipe, admit, threads_ / run.threads, [&](double /*done*/) {
            if (run.stop.stop_requested()) throw Cancelled();
        });
    });
}

void Examiner::ask(Contender& contender, std::size_t video, const FeatureTable& table,
                   const std::function<Scores()>& score, Method method, bool has_model) const {
    const RunOptions run = for_one_video(collection_.study().run);
    if (run.stop.stop_requested()) throw Cancelled();
    const Stopwatch stopwatch;
    Prediction prediction{table.times(), score()};
    contender.seconds += stopwatch.seconds();

    const datasets::LabelledVideo& labelled = collection_.dataset().videos[video];
    if (wants_keyframes_ && !labelled.file.empty() &&
        labelled.labels.kind == datasets::LabelKind::keyframes) {
        media::Video opened(labelled.file, run);
        prediction.keyframes =
            methods::keyframe_times(opened, method, table, prediction.scores, has_model);
    }
    contender.answers.push_back({video, std::move(prediction)});
}

}  // namespace keyreel::evaluate
