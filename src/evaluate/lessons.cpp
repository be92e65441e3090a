#include "evaluate/lessons.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "keyreel/error.hpp"
#include "methods/features.hpp"

namespace keyreel::evaluate {
namespace {

/// HEVC is read as it is only if all the videos can be.
FeatureOptions common_options(Collections& collections, FeatureOptions options) {
    for (Collection& collection : collections) {
        if (std::ranges::any_of(collection.features(options), &Measured::coded_anew)) {
            options.reencode = true;
        }
    }
    return options;
}

}  // namespace

Collections open_collections(const Study& study, std::span<const Protocol> protocols,
                             std::span<const Method> methods) {
    Collections collections;
    collections.emplace_back(study.dataset, study, protocols, methods);
    for (const auto& path : study.augment) {
        collections.emplace_back(path, study, std::span<const Protocol>(), methods);
    }
    return collections;
}

std::vector<DatasetReport> reports_of(const Collections& collections) {
    std::vector<DatasetReport> reports;
    for (const Collection& collection : collections) reports.push_back(collection.report());
    return reports;
}

bool Lesson::is_among(std::span<const std::size_t> videos) const {
    return !augments && std::ranges::count(videos, video) > 0;
}

Lessons::Lessons(Collections& collections, const std::optional<FeatureOptions>& features)
    : study_(collections.front().study()) {
    if (features) inputs_.features = common_options(collections, *features);
    for (Collection& collection : collections) {
        const bool augments = &collection != &collections.front();
        const std::vector<Measured> measured = collection.features(inputs_.features);
        for (std::size_t video = 0; video < measured.size(); ++video) {
            const FeatureTable* table = measured[video].table;
            if (table == nullptr) continue;
            const std::vector<std::string> columns = methods::column_names(*table);
            if (lessons_.empty()) inputs_.columns = columns;
            if (columns != inputs_.columns) {
                throw InputError(fmt::format("{}: it stores {} features, and {} has {}",
                                             collection.report().path.string(), columns.size(),
                                             study_.dataset.string(), inputs_.columns.size()));
            }
            lessons_.push_back(
                {video, augments, collection.identity(video), table, &collection.judge(video)});
        }
    }
}

learn::Model Lessons::fit(const Recipe& recipe, const std::function<bool(const Lesson&)>& admit,
                          int threads, std::function<void(double)> progress) const {
    std::vector<learn::Example> examples;
    std::vector<std::string> videos;
    for (const Lesson& lesson : lessons_) {
        if (!admit(lesson)) continue;
        examples.push_back(
            {to_matrix(*lesson.table), lesson.judge->targets(recipe, lesson.table->times())});
        videos.push_back(lesson.identity);
    }
    try {
        if (examples.empty()) throw InputError("a fold has no other video to learn from");
        learn::Model model = learn::train(
            recipe, inputs_, examples, {study_.seed, threads, study_.device, std::move(progress)});
        model.videos = std::move(videos);
        return model;
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", study_.dataset.string(), error.what()));
    }
}

}  // namespace keyreel::evaluate
