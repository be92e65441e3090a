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

}  // namespace

Examiner::Examiner(Collection& collection, std::vector<std::size_t> tested, bool wants_keyframes)
    : collection_(collection),
      tested_(std::move(tested)),
      wants_keyframes_(wants_keyframes),
      threads_(thread_count(collection.study().run.threads)) {}

Contender Examiner::label_free(const Source& source) {
    Contender contender{source.name};
    if (source.method == Method::multiview) {
        ask_multiview({}, [&](std::size_t /*video*/) -> Contender& { return contender; });
        return contender;
    }
    const std::vector<Measured> measured = collection_.features(source.features);
    for (const std::size_t video : tested_) {
        const FeatureTable* table = measured[video].table;
        if (table == nullptr) continue;
        const auto score = [&] { return methods::score(*table, source.method, {}, threads_); };
        ask(contender, video, *table, score, source.method, false);
    }
    return contender;
}

std::vector<Contender> Examiner::model(const Model& model, const std::string& name) {
    Contender unseen{name};
    Contender seen{name + " (trained on these)"};
    const auto taker = [&](std::size_t video) -> Contender& {
        const std::string& identity = collection_.identity(video);
        return std::ranges::count(model.content().videos, identity) > 0 ? seen : unseen;
    };
    if (model.method() == Method::multiview) {
        ask_multiview(model, taker);
    } else {
        ask_scorer(model, name, taker);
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

Contender Examiner::in_folds(const Lessons& lessons, const Setting& setting,
                             std::span<const datasets::Split> splits) const {
    Contender contender{setting.name, setting};
    const Stopwatch stopwatch;
    // Networks this small gain nothing from a second thread, so their folds run side by side.
    RunOptions run = collection_.study().run;
    run.threads = is_network(setting.recipe.learner) ? threads_ : 1;
    auto folds = parallel_map(splits.size(), run, setting.name, [&](std::size_t fold) {
        return fit_and_answer(lessons, setting, splits[fold], threads_ / run.threads);
    });
    contender.seconds = stopwatch.seconds();
    for (std::size_t fold = 0; fold < folds.size(); ++fold) {
        for (Answer& answer : folds[fold]) {
            answer.fold = fold;
            add_keyframes(answer, setting.recipe.method, true);
            contender.answers.push_back(std::move(answer));
        }
    }
    return contender;
}

void Examiner::ask_scorer(const Model& model, const std::string& name, const Taker& taker) {
    const learn::Model& content = model.content();
    if (!content.inputs.features && !collection_.stores_features()) {
        throw InputError(
            fmt::format("{}: it learned from an HDF5 file's features, and {} stores none", name,
                        collection_.report().path.string()));
    }
    const std::vector<Measured> measured = collection_.features(content.inputs.features);
    for (const std::size_t video : tested_) {
        const FeatureTable* table = measured[video].table;
        if (table == nullptr) continue;
        if (const auto cause =
                methods::misfit(model, methods::column_names(*table), measured[video].coded_anew)) {
            throw InputError(fmt::format("{} on {}: {}", name,
                                         collection_.dataset().videos[video].name, *cause));
        }
        const auto score = [&] { return methods::score_by(content, *table, threads_); };
        ask(taker(video), video, *table, score, model.method(), true);
    }
}

void Examiner::ask_multiview(const std::optional<Model>& encoder, const Taker& taker) {
    std::vector<std::optional<methods::Verdict>> verdicts(collection_.size());
    std::vector<double> seconds(collection_.size());
    const std::set<std::size_t> different(tested_.begin(), tested_.end());
    collection_.for_each({different.begin(), different.end()}, to_string(Method::multiview),
                         [&](std::size_t video, const RunOptions& run) {
                             const Stopwatch stopwatch;
                             media::Video opened(collection_.dataset().videos[video].file, run);
                             verdicts[video] =
                                 methods::multiview_verdict(opened, {.model = encoder});
                             const Summary met = opened.summary();
                             collection_.note(video, met.warnings, !met.lost.empty());
                             seconds[video] = stopwatch.seconds();
                         });
    if (std::ranges::none_of(verdicts, [](const auto& one) { return one.has_value(); })) {
        collection_.refuse(to_string(Method::multiview));
    }
    for (const std::size_t video : tested_) {
        const std::optional<methods::Verdict>& verdict = verdicts[video];
        if (!verdict) continue;
        Contender& contender = taker(video);
        contender.seconds += seconds[video];
        contender.answers.push_back(
            {video, {times_.emplace_back(verdict->times), verdict->scores, verdict->keyframes}});
    }
}

std::vector<Answer> Examiner::fit_and_answer(const Lessons& lessons, const Setting& setting,
                                             const datasets::Split& split, int threads) const {
    const std::set<std::string> held_out = collection_.identities(split.test);
    const auto admit = [&](const Lesson& lesson) {
        return (lesson.augments ? setting.augmented : lesson.is_among(split.train)) &&
               !held_out.contains(lesson.identity);
    };
    const learn::Model model = lessons.fit(setting.recipe, admit, threads, [&](double /*done*/) {
        if (collection_.study().run.stop.stop_requested()) throw Cancelled();
    });
    std::vector<Answer> answers;
    for (const Lesson& lesson : lessons.all()) {
        if (!lesson.is_among(split.test)) continue;
        const FeatureTable& table = *lesson.table;
        answers.push_back(
            {lesson.video, {table.times(), methods::score_by(model, table, threads)}});
    }
    return answers;
}

void Examiner::ask(Contender& contender, std::size_t video, const FeatureTable& table,
                   const std::function<Scores()>& score, Method method, bool has_model) const {
    if (collection_.study().run.stop.stop_requested()) throw Cancelled();
    const Stopwatch stopwatch;
    Answer answer{video, {table.times(), score()}};
    contender.seconds += stopwatch.seconds();
    add_keyframes(answer, method, has_model);
    contender.answers.push_back(std::move(answer));
}

void Examiner::add_keyframes(Answer& answer, Method method, bool has_model) const {
    const datasets::LabelledVideo& labelled = collection_.dataset().videos[answer.video];
    if (!wants_keyframes_ || labelled.file.empty() ||
        labelled.labels.kind != datasets::LabelKind::keyframes) {
        return;
    }
    Prediction& prediction = answer.prediction;
    const FeatureTable rows({prediction.times.begin(), prediction.times.end()});
    const RunOptions run = for_one_video(collection_.study().run);
    media::Video opened(labelled.file, run);
    prediction.keyframes =
        methods::keyframe_times(opened, method, rows, prediction.scores, has_model);
}

}  // namespace keyreel::evaluate
