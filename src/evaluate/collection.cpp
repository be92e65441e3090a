#include "evaluate/collection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "core/parallel_map.hpp"
#include "core/stopwatch.hpp"
#include "keyreel/error.hpp"
#include "methods/features.hpp"
#include "methods/fusion.hpp"

namespace keyreel::evaluate {
namespace {

using datasets::LabelledVideo;

std::string kind_of(const FeatureOptions& options) {
    if (options.set == FeatureSet::fusion) {
        const auto [features, backbone, rate] = options.fusion;
        return fmt::format("fusion-{}-{}-{}", to_string(features), to_string(backbone), rate);
    }
    return fmt::format("{}{}", to_string(options.set), options.reencode ? "-reencoded" : "");
}

/// The first with its folder, and the others by their names alone.
std::string list_of_files(const std::set<std::string>& files) {
    std::string list;
    for (const std::string& file : files) {
        list += list.empty() ? file : ", " + std::filesystem::path(file).filename().string();
    }
    return list;
}

/// They have the same rows, and there is at least one.
FeatureTable side_by_side(std::span<const FeatureTable* const> tables) {
    FeatureTable all({tables.front()->times().begin(), tables.front()->times().end()});
    for (const FeatureTable* table : tables) {
        for (const auto& [name, values] : table->columns()) all.add(name, values);
    }
    return all;
}

}  // namespace

RunOptions for_one_video(RunOptions run) {
    run.from = run.to = std::nullopt;
    run.progress = nullptr;
    return run;
}

Collection::Collection(const std::filesystem::path& path, const Study& study,
                       std::span<const Protocol> protocols, std::span<const Method> methods)
    : study_(study), dataset_(datasets::read_dataset(path, study.run)), cache_(study.cache) {
    const auto& videos = dataset_.videos;
    report_ = {.path = path,
               .layout = dataset_.layout,
               .labelled = videos.size() + dataset_.left_out.size(),
               .missing = dataset_.missing,
               .errors = dataset_.errors,
               .warnings = dataset_.warnings,
               .damaged = dataset_.damaged};
    notes_.resize(size());
    identify_videos();

    std::vector<std::optional<FeatureTable>> looks(size());
    for_each(all_videos(), "finding segments", [&](std::size_t place, const RunOptions& run) {
        const LabelledVideo& video = videos[place];
        const auto needs = [&](auto use) { return needs_looks(video, use); };
        if (std::ranges::none_of(protocols, needs) && std::ranges::none_of(methods, needs)) return;
        const datasets::LabelKind labels = video.labels.kind;
        const std::string kind = labels == datasets::LabelKind::keyframes ? "hues" : "looks";
        std::optional<Features> found = recall(place, kind);
        if (!found) found = keep(place, kind, {measure_looks(video.file, labels, run)});
        looks[place] = std::move(found->table);
    });
    for (std::size_t place = 0; place < size(); ++place) {
        judges_.emplace_back(videos[place], dataset_.best_person, std::move(looks[place]));
    }
}

DatasetReport Collection::report() const {
    DatasetReport report = report_;
    for (const auto& [warning, files] : warned_) {
        report.warnings.push_back(fmt::format("{}: {}", list_of_files(files), warning));
    }
    if (cache_failed_) {
        report.warnings.emplace_back("features can't be kept; name a writable --cache folder");
    }
    return report;
}

std::set<std::string> Collection::identities(std::span<const std::size_t> videos) const {
    std::set<std::string> all;
    for (const std::size_t video : videos) all.insert(identity_[video]);
    return all;
}

bool Collection::has_videos() const {
    return std::ranges::any_of(dataset_.videos, [](auto& video) { return !video.file.empty(); });
}

bool Collection::stores_features() const {
    return std::ranges::any_of(dataset_.videos,
                               [](auto& video) { return video.features.has_value(); });
}

std::vector<Measured> Collection::features(const std::optional<FeatureOptions>& options) {
    std::vector<Measured> measured(size());
    const Shelf* shelf = options ? &shelf_of(*options) : nullptr;
    for (std::size_t video = 0; video < size(); ++video) {
        if (shelf == nullptr) {
            if (const auto& stored = dataset_.videos[video].features) measured[video] = {&*stored};
        } else if (const std::optional<Features>& features = (*shelf)[video]) {
            measured[video] = {&features->table, features->options.reencode};
        }
    }
    if (std::ranges::any_of(measured, [](Measured one) { return one.table != nullptr; })) {
        return measured;
    }
    if (options) refuse(to_string(options->set));
    throw InputError(report_.path.string() + ": it stores no features");
}

void Collection::measure_seconds(methods::SecondSets sets, const FusionOptions& options) {
    std::vector<SecondPart> parts = parts_of(sets, options, study_.run);
    std::erase_if(parts, [&](const SecondPart& part) { return shelves_.contains(part.kind); });
    std::map<std::string, Shelf> shelves;
    for (const SecondPart& part : parts) shelves[part.kind].resize(size());

    std::vector<std::vector<SecondPart>> lacking(size());
    for_each(all_videos(), "reading", [&](std::size_t video, const RunOptions& /*run*/) {
        for (const SecondPart& part : parts) {
            std::optional<Features>& found = shelves.at(part.kind)[video];
            found = recall(video, part.kind);
            if (!found) lacking[video].push_back(part);
        }
    });
    std::vector<std::size_t> videos = all_videos();
    std::erase_if(videos, [&](std::size_t video) { return lacking[video].empty(); });
    methods::SecondSets needed;
    for (const auto& some : lacking) needed = methods::joined(needed, sets_in(some));
    // Here a download shows its progress, and its failure is not taken for each video's.
    methods::fetch_networks(needed, options, study_.run);

    for_each(std::move(videos), "measuring", [&](std::size_t video, const RunOptions& run) {
        media::Video opened(dataset_.videos[video].file, run);
        auto part = lacking[video].begin();
        for (Features& features : measure_parts(opened, lacking[video], options)) {
            const std::string& kind = (part++)->kind;
            shelves.at(kind)[video] = keep(video, kind, std::move(features));
        }
    });
    shelves_.merge(shelves);
}

void Collection::for_each(std::vector<std::size_t> videos, std::string_view stage,
                          const Work& work) {
    const Stopwatch stopwatch;
    std::erase_if(videos, [&](std::size_t video) { return dataset_.videos[video].file.empty(); });
    // Whole videos side by side keep the cores busier than the parts of one, if the longest lead.
    std::ranges::stable_sort(videos, std::greater{}, [&](std::size_t video) {
        const datasets::Labels& labels = dataset_.videos[video].labels;
        return static_cast<double>(labels.people.columns) * labels.frame_seconds;
    });
    const int threads = thread_count(study_.run.threads);
    RunOptions each = for_one_video(study_.run);
    each.threads = std::ssize(videos) >= 4L * threads ? 1 : threads;

    Progress progress(study_.run, stage);
    const auto attempt = [&](std::size_t task) {
        try {
            work(videos[task], each);
        } catch (const InputError& error) {
            notes_[videos[task]].error = error.what();
        }
    };
    parallel_for(videos.size(), threads / each.threads, attempt,
                 [&](double done) { progress.update(done); });
    report_notes();
    report_.seconds += stopwatch.seconds();
}

void Collection::note(std::size_t video, std::span<const std::string> warnings, bool damaged) {
    notes_[video].damaged |= damaged;
    notes_[video].warnings.insert(notes_[video].warnings.end(), warnings.begin(), warnings.end());
}

void Collection::refuse(std::string_view method) const {
    std::string cause = "none of its videos is there";
    if (stores_features()) {
        cause = fmt::format("it holds features and no videos, which method {} needs", method);
    } else if (!report_.errors.empty()) {
        cause = "none of its videos can be read; " + report_.errors.front();
    }
    throw InputError(fmt::format("{}: {}", report_.path.string(), cause));
}

std::vector<std::size_t> Collection::all_videos() const {
    std::vector<std::size_t> videos(size());
    std::iota(videos.begin(), videos.end(), 0);
    return videos;
}

void Collection::identify_videos() {
    identity_ = parallel_map(size(), study_.run, "reading", [&](std::size_t place) {
        const LabelledVideo& video = dataset_.videos[place];
        try {
            if (!video.file.empty()) return content_hash(video.file, study_.run.stop);
        } catch (const InputError& error) {
            notes_[place].error = error.what();
            return std::string();
        }
        return video.features ? content_hash(*video.features) : std::string();
    });
    report_notes();
}

void Collection::report_notes() {
    for (std::size_t video = 0; video < size(); ++video) {
        const Notes notes = std::exchange(notes_[video], {});
        report_.damaged |= notes.damaged;
        for (const std::string& warning : notes.warnings) {
            warned_[warning].insert(dataset_.videos[video].file.string());
        }
        if (notes.error.empty()) continue;
        report_.errors.push_back(notes.error);
        dataset_.videos[video].file.clear();
    }
}

std::optional<Features> Collection::recall(std::size_t video, const std::string& kind) {
    std::optional<Features> found = cache_.find(fmt::format("{}.{}", identity_[video], kind));
    if (found) note(video, found->warnings, false);
    return found;
}

Features Collection::keep(std::size_t video, const std::string& kind, Features features) {
    note(video, features.warnings, !features.lost.empty());
    try {
        // Damage has to be told in every run.
        if (features.lost.empty()) {
            cache_.store(fmt::format("{}.{}", identity_[video], kind), features);
        }
    } catch (const OutputError&) {
        cache_failed_ = true;
    }
    return features;
}

const Collection::Shelf& Collection::shelf_of(const FeatureOptions& options) {
    Shelf& shelf = shelves_[kind_of(options)];
    if (!shelf.empty()) return shelf;
    if (options.set == FeatureSet::fusion) return shelf = fused(options);
    shelf.resize(size());
    for_each(all_videos(), "measuring", [&](std::size_t video, const RunOptions& run) {
        shelf[video] = measure(video, options, run);
    });
    return shelf;
}

Features Collection::measure(std::size_t video, const FeatureOptions& options,
                             const RunOptions& run) {
    std::optional<Features> found = recall(video, kind_of(options));
    if (!found && options.reencode) {  // Most video is coded anew unasked.
        found = recall(video, kind_of({.set = options.set}));
        if (found && !found->options.reencode) found.reset();
    }
    if (found) return std::move(*found);
    media::Video opened(dataset_.videos[video].file, run);
    return keep(video, kind_of(options), methods::measure(opened, options));
}

Collection::Shelf Collection::fused(const FeatureOptions& options) {
    const methods::SecondSets sets = methods::sets_of(options);
    measure_seconds(sets, options.fusion);
    const std::vector<SecondPart> parts = parts_of(sets, options.fusion, study_.run);
    Shelf shelf(size());
    for_each(all_videos(), "joining", [&](std::size_t video, const RunOptions& /*run*/) {
        std::vector<const FeatureTable*> tables;
        for (const SecondPart& part : parts) {
            const std::optional<Features>& features = shelves_.at(part.kind)[video];
            if (!features) return;
            tables.push_back(&features->table);
        }
        shelf[video] = Features{methods::fuse(side_by_side(tables), options.fusion.features)};
    });
    return shelf;
}

}  // namespace keyreel::evaluate
