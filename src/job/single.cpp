#include "job/single.hpp"

#include <algorithm>
#include <format>
#include <functional>
#include <memory>

#include "job/pictures.hpp"
#include "job/result_folder.hpp"
#include "job/sections.hpp"
#include "keyreel/error.hpp"
#include "media/input.hpp"
#include "output/summary_json.hpp"

namespace keyreel {
namespace job {
namespace {

namespace fs = std::filesystem;
using output::Json;

/// What is known of a source before its analysis.
struct Identity {
    std::string address;
    std::string fingerprint;  ///< Empty for a URL or a pipe, which would have to be read for it.
};

Identity identify(const std::string& input) {
    std::error_code ignored;
    const bool is_stream = media::is_url(input) || fs::is_fifo(input, ignored);
    return {source_address(input), is_stream ? "" : media::fingerprint(input)};
}

/// Whether the folder of `ledger` is free, or belongs to this source, perhaps before it moved.
bool may_use(const Ledger& ledger, const Identity& source) {
    std::error_code error;
    if (ledger.source.empty()) {
        return !fs::exists(ledger.folder, error) || fs::is_directory(ledger.folder, error);
    }
    return ledger.source == source.address ||
           (ledger.fingerprint == source.fingerprint && !media::is_url(ledger.source) &&
            !fs::exists(ledger.source, error) && !error);
}

/// A video keeps the folder that it has. Otherwise it gets the plain name if that is free and no
/// other video of the batch wants it, so that order never matters.
std::unique_ptr<ResultFolder> claim_folder(const Video& video, const Identity& source,
                                           const Job& job) {
    const Ledger plain(job.output / plain_folder_name(video.input));
    const Ledger unique(job.output / unique_folder_name(video.input));
    const bool wants_plain =
        plain.source == source.address || (!video.has_namesake && unique.source != source.address);
    for (const Ledger* ledger : {&plain, &unique}) {
        if ((ledger == &plain && !wants_plain) || !may_use(*ledger, source)) continue;
        auto folder = std::make_unique<ResultFolder>(ledger->folder, source.address, job);
        // Another run may have taken it while this one waited for the lock.
        if (may_use(folder->ledger(), source)) return folder;
    }
    throw OutputError(unique.folder.string() + ": is taken; choose another output folder");
}

bool pictures_exist(const Json& summary, const fs::path& folder) {
    const auto exists = [&](const Json& name) {
        std::error_code ignored;
        return name.is_string() && fs::is_regular_file(folder / name.get<std::string>(), ignored);
    };
    const auto has_still = [&](const Json& keyframe) {
        return exists(keyframe.value("image", ""));
    };
    return std::ranges::all_of(summary["keyframes"], has_still) &&
           std::ranges::all_of(summary.value("storyboard", Json::array()), exists);
}

bool is_done(const Json& summary, const Identity& source, const Job& job, const fs::path& folder) {
    const Source stored = output::summary_from_json(summary, folder).source;
    return !source.fingerprint.empty() && stored.fingerprint == source.fingerprint &&
           stored.path == source.address && has_sections(summary, wanted_sections(job)) &&
           (!job.keyframes || pictures_exist(summary, folder));
}

/// The job's sections, with their files staged in `folder`.
Json compute(const Video& video, const Identity& source, const Job& job, ResultFolder& folder) {
    const fs::path& work = folder.begin();
    const Json wanted = wanted_sections(job);
    Json fresh;
    std::int64_t decoded = 0;
    const auto add = [&](Summary summary, const std::string& name, const Json& extras) {
        summary.source.path = source.address;
        summary.decoded_frames = decoded += summary.decoded_frames;
        Json json = output::to_json(summary);
        json.update(extras);
        record_run(json, name, wanted[name]);
        fresh = merge(fresh, json);
    };
    if (job.keyframes) {
        Pictures pictures(file_name(video.input), job.format, work);
        Summary summary = find_keyframes(video.input, *job.keyframes, job.run,
                                         std::bind_front(&Pictures::add, &pictures));
        const auto pages = pictures.stage(summary, folder, job.run);
        add(std::move(summary), "keyframes", {{"storyboard", pages}});
    }
    if (job.shots) add(find_shots(video.input, job.run), "shots", Json::object());
    return fresh;
}

}  // namespace

void check_options(const Job& job) {
    const auto require = [](bool condition, const std::string& message) {
        if (!condition) throw OptionError(message);
    };
    const auto require_range = [&](std::string_view name, int value, int least, int most) {
        require(value >= least && value <= most,
                std::format("{} must be from {} to {}, not {}", name, least, most, value));
    };
    require(job.keyframes || job.shots, "the job must ask for key frames or shots");
    require(!job.output.empty(), "the output folder needs a name; '.' is the current one");
    const KeyframeOptions keyframes = job.keyframes.value_or(KeyframeOptions{});
    require_range("the number of key frames", keyframes.count.value_or(1), 1, max_keyframes);
    require_range("the width", keyframes.width.value_or(1), 1, max_picture_side);
    require_range("the number of threads", job.run.threads, 0, max_threads);
    require(!job.run.to || *job.run.to > job.run.from.value_or(Time{}),
            "the end of the range (--to) must be later than its start (--from)");
}

Result make_result(const Video& video, const Job& job, Outcome outcome, const fs::path& directory,
                   Json summary) {
    Result result{
        .input = media::public_name(video.input), .outcome = outcome, .directory = directory};
    result.summary = output::summary_from_json(with_notes_of(summary, wanted_sections(job)),
                                               directory / "summary.json");
    output::put_path(summary, "directory", directory);
    result.json = summary.dump();
    return result;
}

Result run_video(const Video& video, const Job& job) {
    const Identity source = identify(video.input);
    const auto folder = claim_folder(video, source, job);
    folder->recover();
    if (job.skip_existing) {
        const auto stored = folder->stored_summary();
        if (stored && is_done(*stored, source, job, folder->path())) {
            return make_result(video, job, Outcome::skipped, folder->path(), *stored);
        }
    }
    folder->require_replaceable_summary();
    const Json fresh = compute(video, source, job, *folder);
    if (job.run.stop.stop_requested()) throw Cancelled();
    Json summary = merge(folder->stored_summary().value_or(Json()), fresh);
    folder->commit(summary, section_names(fresh));
    return make_result(video, job, Outcome::written, folder->path(), std::move(summary));
}

}  // namespace job

Result run_job(const std::string& input, const Job& job) {
    job::check_options(job);
    return job::run_video({.input = input}, job);
}

std::string public_name(const std::string& input) { return media::public_name(input); }

}  // namespace keyreel
