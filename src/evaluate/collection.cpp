#include "evaluate/collection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/parallel_map.hpp"
#include "core/stopwatch.hpp"
#include "keyreel/error.hpp"
#include "methods/features.hpp"

namespace keyreel::evaluate {
namespace {

using datasets::LabelledVideo;

std::string kind_of(const FeatureOptions& options) {
    return fmt::format("{}{}", to_string(options.set), options.reencode ? "-reencoded" : "");
}

/// A value, or why there is none.
template <class Value>
struct Attempt {
    Value value;
    std::string error;
};

template <class Work>
Attempt<std::invoke_result_t<Work>> attempt(Work work) {
    try {
        return {work(), {}};
    } catch (const InputError& error) {
        return {{}, error.what()};
    }
}

}  // namespace

RunOptions for_one_video(RunOptions run) {
    run.from = run.to = std::nullopt;
    run.progress = nullptr;
    return run;
}

FeatureOptions features_for(const Study& study, Method method) {
    const FeatureSet set = methods::features_of(method);
    return {set, set == FeatureSet::coding && study.reencode};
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
    identify_videos();

    Measured looks = measure_all("finding segments", [&](std::size_t place, const RunOptions& run) {
        const LabelledVideo& video = videos[place];
        const auto needs = [&](auto use) { return needs_looks(video, use); };
        std::optional<Features> found;
        if (std::ranges::any_of(protocols, needs) || std::ranges::any_of(methods, needs)) {
            const datasets::LabelKind kind = video.labels.kind;
            found = cached(place, kind == datasets::LabelKind::keyframes ? "hues" : "looks",
                           [&] { return Features{measure_looks(video.file, kind, run)}; });
        }
        return found;
    });
    for (std::size_t place = 0; std::optional<Features>& look : looks) {
        judges_.emplace_back(videos[place++], dataset_.best_person,
                             look ? std::optional(std::move(look->table)) : std::nullopt);
    }
}

bool Collection::has_videos() const {
    return std::ranges::any_of(dataset_.videos, [](auto& video) { return !video.file.empty(); });
}

bool Collection::stores_features() const {
    return std::ranges::any_of(dataset_.videos,
                               [](auto& video) { return video.features.has_value(); });
}

std::optional<Method> Collection::source_for(Method method) const {
    if (method == Method::automatic && stores_features()) return std::nullopt;
    return method;
}

const Measured& Collection::features(const std::optional<FeatureOptions>& options) {
    Measured& measured = measured_[options ? kind_of(*options) : "stored"];
    if (measured.empty() && options) {
        measured = measure_all("measuring", [&](std::size_t video, const RunOptions& run) {
            return features_of(video, *options, run);
        });
    } else if (measured.empty()) {
        measured = stored_features();
    }
    if (std::ranges::any_of(measured, [](auto& one) { return one.has_value(); })) return measured;

    std::string cause = options ? "none of its videos is there" : "it stores no features";
    if (options && stores_features()) {
        cause = fmt::format("it holds features and no videos, which method {} needs",
                            to_string(options->set));
    } else if (options && !report_.errors.empty()) {
        cause = "none of its videos can be read; " + report_.errors.front();
    }
    throw InputError(fmt::format("{}: {}", report_.path.string(), cause));
}

void Collection::identify_videos() {
    auto hashes = parallel_map(size(), study_.run, "reading", [&](std::size_t place) {
        const LabelledVideo& video = dataset_.videos[place];
        return attempt([&] {
            if (!video.file.empty()) return content_hash(video.file, study_.run.stop);
            return video.features ? content_hash(*video.features) : std::string();
        });
    });
    for (std::size_t place = 0; place < size(); ++place) {
        identity_.push_back(std::move(hashes[place].value));
        if (hashes[place].error.empty()) continue;
        report_.errors.push_back(std::move(hashes[place].error));
        dataset_.videos[place].file.clear();
    }
}

Measured Collection::measure_all(std::string_view stage, const Measure& measure) {
    const Stopwatch stopwatch;
    // Whole videos side by side keep the cores busier than the parts of one.
    const auto files = std::ranges::count_if(
        dataset_.videos, [](const LabelledVideo& video) { return !video.file.empty(); });
    const int threads = thread_count(study_.run.threads);
    RunOptions each = for_one_video(study_.run);
    each.threads = files >= 4 * threads ? 1 : threads;
    RunOptions all = study_.run;
    all.threads = threads / each.threads;

    auto attempts = parallel_map(size(), all, stage, [&](std::size_t place) {
        return attempt([&] {
            return dataset_.videos[place].file.empty() ? std::nullopt : measure(place, each);
        });
    });
    Measured measured;
    for (auto& [features, error] : attempts) {
        std::filesystem::path& file = dataset_.videos[measured.size()].file;
        if (!error.empty()) {
            report_.errors.push_back(std::move(error));
            file.clear();
        } else if (features) {
            report_.damaged |= !features->lost.empty();
            for (const std::string& warning : features->warnings) warn(warning);
        }
        measured.push_back(std::move(features));
    }
    report_.seconds += stopwatch.seconds();
    return measured;
}

Features Collection::cached(std::size_t video, const std::string& kind,
                            const std::function<Features()>& measure) const {
    const std::string key = fmt::format("{}.{}", identity_[video], kind);
    if (auto found = cache_.find(key)) return std::move(*found);
    Features features = measure();
    for (std::string& warning : features.warnings) {
        warning.insert(0, dataset_.videos[video].file.string() + ": ");
    }
    try {
        // Damage has to be told in every run.
        if (features.warnings.empty()) cache_.store(key, features);
    } catch (const OutputError&) {
        features.warnings.emplace_back("features can't be kept; name a writable --cache folder");
    }
    return features;
}

Features Collection::features_of(std::size_t video, const FeatureOptions& options,
                                 const RunOptions& run) const {
    const auto get = [&](const FeatureOptions& asked) {
        Features features = cached(video, kind_of(asked), [&] {
            return extract_features(dataset_.videos[video].file, asked, run);
        });
        features.options.set = asked.set;
        return features;
    };
    // Most video is coded anew unasked, and the rest costs little to read as it is.
    Features features = get({.set = options.set});
    return options.reencode && !features.options.reencode ? get(options) : std::move(features);
}

Measured Collection::stored_features() const {
    Measured stored;
    for (const LabelledVideo& video : dataset_.videos) {
        stored.push_back(video.features ? std::optional(Features{*video.features}) : std::nullopt);
    }
    return stored;
}

void Collection::warn(const std::string& warning) {
    if (std::ranges::count(report_.warnings, warning) == 0) report_.warnings.push_back(warning);
}

}  // namespace keyreel::evaluate
