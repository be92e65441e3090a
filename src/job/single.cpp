#include "job/single.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <span>

#include "core/threads.hpp"
#include "job/claim.hpp"
#include "job/pictures.hpp"
#include "job/products.hpp"
#include "job/sections.hpp"
#include "keyreel/error.hpp"
#include "media/input.hpp"
#include "methods/analysis.hpp"
#include "output/summary_json.hpp"

namespace keyreel {
namespace job {
namespace {

namespace fs = std::filesystem;
using output::Json;

/// Whether the files of the job's sections are all there.
bool files_exist(const Json& document, Summary summary, const Job& job, const fs::path& folder) {
    const Json wanted = wanted_sections(job);
    Json names = Json::array();
    for (const Gallery& gallery : galleries) {
        if (!wanted.contains(gallery.section)) continue;
        for (const Keyframe* each : keyframes_in(summary, gallery)) names.push_back(each->image);
        for (const Json& page : document.value(gallery.pages_key, Json())) names.push_back(page);
    }
    if (job.sections.skim && summary.skim && !summary.skim->clips.empty()) {
        names.push_back(summary.skim->file);
    }
    if (job.report) names.push_back(document.value("report", Json()));
    return std::ranges::all_of(names, [&](const Json& name) {
        std::error_code ignored;
        return name.is_string() && fs::is_regular_file(folder / name.get<std::string>(), ignored);
    });
}

bool is_done(const Json& document, const Identity& source, const Job& job, const fs::path& folder) {
    const Summary summary = output::summary_from_json(document, folder);
    const Source& stored = summary.source;
    const auto& parts = source.address.parts;
    return !source.fingerprint.empty() && stored.fingerprint == source.fingerprint &&
           stored.path == parts.front() &&
           (stored.parts.empty() ||
            std::ranges::equal(stored.parts, parts, {}, &SourcePart::path)) &&
           has_sections(document, wanted_sections(job)) &&
           files_exist(document, summary, job, folder);
}

StillCallback adding_to(std::optional<Pictures>& pictures) {
    return pictures ? std::bind_front(&Pictures::add, &*pictures) : StillCallback();
}

/// The job's sections, from one opening, with their files staged in `folder`.
Json compute(const Recording& recording, const Identity& source, const Job& job,
             ResultFolder& folder) {
    const fs::path& work = folder.begin();
    std::optional<Pictures> pictures;  // First, so that its fonts load while the video is indexed.
    std::optional<Pictures> event_pictures;
    if (job.sections.keyframes) pictures.emplace(keyframe_gallery, recording, job.format, work);
    if (job.sections.events) event_pictures.emplace(event_gallery, recording, job.format, work);
    media::Video video(recording, job.run);
    auto [summary, keyframe_warnings, skim_warnings] =
        methods::analyse(video, job.sections, adding_to(pictures), adding_to(event_pictures));
    summary.source.path = source.address.parts.front();
    for (std::size_t number = 0; SourcePart& part : summary.source.parts) {
        part.path = source.address.parts[number++];
    }

    Json pages = Json::object();
    if (pictures) pages[keyframe_gallery.pages_key] = pictures->stage(summary, folder, job.run);
    if (event_pictures) {
        pages[event_gallery.pages_key] = event_pictures->stage(summary, folder, job.run);
    }
    // Each section keeps its own warnings, so that they go when it is replaced.
    std::map<std::string, Summary> notes;
    notes["keyframes"] = notes["shots"] = notes["events"] = video.summary();
    std::ranges::move(keyframe_warnings, std::back_inserter(notes["keyframes"].warnings));
    if (summary.skim) {
        std::ranges::move(stage_skim(video, *summary.skim, folder, job.run),
                          std::back_inserter(skim_warnings));
        notes["skim"] = video.summary();  // Cutting can meet more damage.
        std::ranges::move(skim_warnings, std::back_inserter(notes["skim"].warnings));
    }

    Json fresh = output::to_json(summary);
    fresh.update(pages);
    const Json wanted = wanted_sections(job);
    for (const auto& section : wanted.items()) {
        record_run(fresh, section.key(), section.value(), notes[section.key()]);
    }
    return with_notes_of(std::move(fresh), wanted);
}

}  // namespace

void check_options(const RunOptions& run) {
    check_threads(run.threads);
    if (run.to && *run.to <= run.from.value_or(Time{})) {
        throw OptionError("the end of the range (--to) must be later than its start (--from)");
    }
}

void check_options(const Job& job) {
    if (job.output.empty())
        throw OptionError("the output folder needs a name; '.' is the current one");
    methods::check_sections(job.sections);
    check_options(job.run);
}

Result make_result(const std::string& input, Outcome outcome, const fs::path& directory,
                   Json summary) {
    Result result{.input = media::public_name(input),
                  .outcome = outcome,
                  .directory = directory,
                  .report = summary.contains("report") ? report_name : "",
                  .summary = output::summary_from_json(summary, directory / summary_name)};
    output::put_path(summary, "directory", directory);
    result.json = summary.dump();
    return result;
}

Result job_result(const FoundVideo& video, const Job& job, Outcome outcome,
                  const fs::path& directory, Json summary) {
    Summary own = output::summary_from_json(with_notes_of(summary, wanted_sections(job)),
                                            directory / summary_name);
    Result result = make_result(video.input(), outcome, directory, std::move(summary));
    result.summary = std::move(own);
    return result;
}

Result run_video(const FoundVideo& video, const Job& job) {
    const Identity source = identify(video.recording);
    const auto folder =
        claim_folder(job.output, source, video.has_namesake, job.overwrite, job.run);
    folder->recover();
    if (job.skip_existing) {
        const auto stored = folder->stored_summary();
        if (stored && is_done(*stored, source, job, folder->path())) {
            return job_result(video, job, Outcome::skipped, folder->path(), *stored);
        }
    }
    std::vector<std::string> sections = section_names(wanted_sections(job));
    if (job.sections.skim) sections.emplace_back("importance");
    folder->plan_summary(std::move(sections), source.fingerprint);
    if (job.report) folder->require_replaceable(report_name);
    const Json fresh = compute(video.recording, source, job, *folder);
    const Json earlier = folder->stored_summary().value_or(Json());
    Json summary = merge(earlier, fresh);
    if (job.report || earlier.contains("report")) stage_report(summary, *folder);
    if (job.run.stop.stop_requested()) throw Cancelled();
    folder->commit(summary, section_names(fresh));
    return job_result(video, job, Outcome::written, folder->path(), std::move(summary));
}

}  // namespace job

Result run_job(const Recording& recording, const Job& job) {
    if (recording.parts.empty()) throw OptionError("a recording needs at least one file");
    job::check_options(job);
    return job::run_video({.recording = recording}, job);
}

std::string public_name(const std::string& input) { return media::public_name(input); }

}  // namespace keyreel
