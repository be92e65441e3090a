#include "evaluate/lessons.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "keyreel/error.hpp"

namespace keyreel::evaluate {
namespace {

/// HEVC is read as it is only if all the videos can be.
FeatureOptions common_options(Collections& collections, Method method) {
    const FeatureOptions options = features_for(collections.front().study(), method);
    for (Collection& collection : collections) {
        for (const auto& features : collection.features(options)) {
            if (features && features->options.reencode) return features->options;
        }
    }
    return options;
}

}  // namespace

void check_device(const Study& study, std::span<const Learner> learners) {
    if (study.device != Device::cpu && std::ranges::none_of(learners, is_network)) {
        throw OptionError("--device cuda is for training the learners lstm and cnn");
    }
}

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

std::vector<std::string> column_names(const FeatureTable& table) {
    std::vector<std::string> names;
    for (const FeatureTable::Column& column : table.columns()) names.push_back(column.name);
    return names;
}

bool Lesson::is_among(std::span<const std::size_t> videos) const {
    return !augments && std::ranges::count(videos, video) > 0;
}

Lessons::Lessons(Collections& collections, std::optional<Method> method)
    : study_(collections.front().study()) {
    if (method) inputs_.features = common_options(collections, *method);
    for (Collection& collection : collections) {
        const bool augments = &collection != &collections.front();
        const Measured& measured = collection.features(inputs_.features);
        for (std::size_t video = 0; video < measured.size(); ++video) {
            const std::optional<Features>& features = measured[video];
            if (!features) continue;
            const FeatureTable& table = features->table;
            if (lessons_.empty()) inputs_.columns = column_names(table);
            if (column_names(table) != inputs_.columns) {
                throw InputError(fmt::format(
                    "{}: it stores {} features, and {} has {}", collection.report().path.string(),
                    table.columns().size(), study_.dataset.string(), inputs_.columns.size()));
            }
            lessons_.push_back({video, augments, collection.identity(video), &table,
                                collection.judge(video).targets(method.value_or(Method::automatic),
                                                                table.times())});
        }
    }
}

learn::Model Lessons::fit(const Recipe& recipe, const std::function<bool(const Lesson&)>& admit,
                          int threads, std::function<void(double)> progress) const {
    std::vector<learn::Example> examples;
    std::vector<std::string> videos;
    for (const Lesson& lesson : lessons_) {
        if (!admit(lesson)) continue;
        examples.push_back({to_matrix(*lesson.table), lesson.targets});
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
