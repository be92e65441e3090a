#include <fmt/format.h>
#include <algorithm>
#include <set>

#include "job/inputs.hpp"
#include "job/opened_summary.hpp"
#include "job/pictures.hpp"
#include "job/products.hpp"
#include "job/sections.hpp"
#include "job/single.hpp"
#include "keyreel/error.hpp"
#include "keyreel/job.hpp"
#include "media/skim_writer.hpp"
#include "methods/analysis.hpp"
#include "output/entry.hpp"
#include "output/summary_json.hpp"

namespace keyreel {
namespace job {
namespace {

namespace fs = std::filesystem;
using output::Entry;
using output::Json;

bool same_file(const fs::path& a, const fs::path& b) {
    std::error_code ignored;
    return fs::equivalent(a, b, ignored);
}

/// Whether the summary's folder shows nothing but the summary and its video.
bool stands_alone(const fs::path& file, const OpenedSummary& opened) {
    std::error_code error;
    const fs::directory_iterator entries(opened.home(), error);
    return !error && std::all_of(begin(entries), end(entries), [&](const fs::path& entry) {
        const auto is_entry = [&](const fs::path& other) { return same_file(entry, other); };
        return entry.filename().native().starts_with('.') || is_entry(file) ||
               std::ranges::any_of(opened.source().address.parts, is_entry);
    });
}

/// The summary's own folder if that is a result folder, or free to become one. In any other, such
/// as Downloads, the result gets a new folder, which later renders of the same file use again.
fs::path default_folder(const fs::path& file, const OpenedSummary& opened) {
    const Ledger home(opened.home());
    if (home.fingerprint == opened.source().fingerprint) return home.folder;
    if (file.filename() == summary_name && (!home.source.empty() || stands_alone(file, opened))) {
        return home.folder;
    }
    const std::string name = plain_folder_name(opened.source().address) + "-edited";
    for (int number = 1;; ++number) {
        const Ledger beside(file.parent_path() /
                            (number == 1 ? name : fmt::format("{}-{}", name, number)));
        std::error_code ignored;
        if (!exists(symlink_status(beside.folder, ignored)) ||
            (beside.edited_from.address == source_address(file) &&
             beside.fingerprint == opened.source().fingerprint)) {
            return beside.folder;
        }
    }
}

std::unique_ptr<ResultFolder> lock_folder(const fs::path& file, const OpenedSummary& opened,
                                          const RenderOptions& options) {
    const Identity& source = opened.source();
    fs::path folder = options.output;
    if (folder.empty()) {
        folder = default_folder(file, opened);
    } else if (Ledger(folder).fingerprint != source.fingerprint) {
        return claim_folder(folder, source, false, options.overwrite, options.run);
    }
    return std::make_unique<ResultFolder>(folder, source.address, options.overwrite, options.run);
}

struct StillOptions {
    ImageFormat format = ImageFormat::jpg;
    std::optional<int> width;
};

/// As the section's stills were made.
StillOptions still_options(const Entry& root, const std::string& section) {
    StillOptions stills;
    if (!root.json().contains(Json::json_pointer("/runs/" + section + "/options"))) return stills;
    const Entry options = root["runs"][section]["options"];
    if (options.has("width")) {
        stills.width = static_cast<int>(options["width"].whole(max_picture_side));
        options["width"].require(stills.width > 0, "must be at least 1");
    }
    if (!options.has("format")) return stills;
    for (const ImageFormat format : {ImageFormat::jpg, ImageFormat::png, ImageFormat::webp}) {
        if (options["format"].text() == to_string(format)) return {format, stills.width};
    }
    options["format"].fail("must be jpg, png or webp");
}

/// Makes the files of one summary, and names them in its document.
class Renderer {
public:
    Renderer(Json& document, std::string name, OpenedSummary& opened, ResultFolder& folder,
             const RunOptions& run)
        : document_(document),
          name_(std::move(name)),
          summary_(output::summary_from_json(document, name_)),
          opened_(opened),
          folder_(folder),
          run_(run) {}

    /// Returns the damage that it met and its warnings.
    Summary stage_all() {
        for (const Gallery& gallery : galleries) stage_pictures(gallery);
        std::vector<std::string> warnings;
        if (summary_.skim && !summary_.skim->clips.empty()) warnings = stage_clips(*summary_.skim);

        Summary met = opened_.damage_met();
        met.warnings.insert(met.warnings.end(), warnings.begin(), warnings.end());
        return met;
    }

private:
    void stage_pictures(const Gallery& gallery) {
        const std::vector<Keyframe*> keyframes = keyframes_in(summary_, gallery);
        if (keyframes.empty()) {
            document_.erase(gallery.pages_key);
            return;
        }
        const Entry root(document_, name_);
        const StillOptions stills = still_options(root, gallery.section);
        Pictures pictures(gallery, opened_.source().address, stills.format, folder_.begin());
        std::vector<std::int32_t> frames;
        frames.reserve(keyframes.size());
        for (const Keyframe* each : keyframes) frames.push_back(static_cast<int>(each->frame));

        media::Video& video = opened_.video();
        std::set<std::int64_t> missing(frames.begin(), frames.end());
        video.scan<std::int64_t>(
            {"taking stills", media::split_into_runs(video.index(), frames)},
            [&](const media::FrameSource& next_frame, const auto& emit) {
                while (const auto picture = next_frame()) {
                    pictures.add(picture->number, media::make_still(*picture, stills.width));
                    emit(picture->number, 0);
                }
            },
            [&](std::int64_t frame) { missing.erase(frame); });
        if (!missing.empty()) {
            root[gallery.section].fail(
                fmt::format("has one at {}, where the video is lost; move it",
                            format_time(video.index().time(*missing.begin()), 3)));
        }

        document_[gallery.pages_key] = pictures.stage(summary_, folder_, run_);
        for (std::size_t number = 0; Json& entry : document_[gallery.section]) {
            const bool is_event = std::string_view(gallery.section) == event_gallery.section;
            (is_event ? entry["keyframe"] : entry)["image"] = keyframes[number++]->image;
        }
    }

    std::vector<std::string> stage_clips(Skim& skim) {
        std::optional<std::string> obstacle = skim.copy ? obstacle_to_copy(skim) : std::nullopt;
        if (obstacle) document_["skim"]["copy"] = skim.copy = false;
        auto warnings = stage_skim(opened_.video(), skim, folder_, run_);
        document_["skim"]["file"] = skim.file;
        if (obstacle) warnings.push_back(std::move(*obstacle));
        return warnings;
    }

    /// The user's cuts count for more than a copy without loss.
    std::optional<std::string> obstacle_to_copy(const Skim& skim) {
        const media::CopyCuts cuts = media::copy_cuts(opened_.video());
        const VideoIndex& index = opened_.video().index();
        for (std::size_t number = 0; const TimeRange& clip : skim.clips) {
            if (!std::ranges::binary_search(cuts.starts, index.first_frame_from(clip.start)) ||
                !std::ranges::binary_search(cuts.ends, index.first_frame_from(clip.end))) {
                return fmt::format(
                    "skim.clips[{}] cannot be cut there without coding, so the skim is not a copy",
                    number);
            }
            ++number;
        }
        return std::nullopt;
    }

    Json& document_;
    std::string name_;
    Summary summary_;
    OpenedSummary& opened_;
    ResultFolder& folder_;
    const RunOptions& run_;
};

/// Every skim comes with importance, also one that was added by hand.
void add_importance(Json& document, const std::string& name, media::Video& video) {
    const Summary summary = output::summary_from_json(document, name);
    if (!summary.skim || summary.importance) return;
    const SkimOptions skim{.audio_track = summary.skim->audio_track};
    const Summary scored = methods::analyse(video, {.skim = skim}).summary;
    document["importance"] = output::to_json(scored)["importance"];
}

/// Gives the edits a name, which a copy that is edited further carries along.
std::string revision_of(Json document) {
    for (const char* key : {"revision", "report"}) document.erase(key);
    return digest(document.dump());
}

/// Absent if the summary changed while this run waited for its folder.
std::optional<Result> try_render(const fs::path& file, const RenderOptions& options) {
    std::error_code ignored;
    const std::string content = fs::is_regular_file(file, ignored) ? file_digest(file) : "";
    OpenedSummary opened(file, options);
    const bool has_report = opened.document().contains("report");
    if (!has_report && section_names(opened.document()).empty()) {
        throw InputError(file.string() + ": holds nothing to render; add keyframes or a skim");
    }

    const auto folder = lock_folder(file, opened, options);
    folder->recover();
    const bool in_place = folder->is_own_summary(file);
    if (in_place && file_digest(file) != content) return std::nullopt;
    const bool edited = !in_place || folder->holds_edits();
    if (edited) {
        folder->take_edits({source_address(file), content},
                           opened.document().value("revision", Json()));
    }
    folder->plan_summary(section_names(opened.document()), opened.source().fingerprint);
    folder->begin();

    Json document = in_place ? opened.document() : opened.portable_document();
    const Summary met = Renderer(document, file, opened, *folder, options.run).stage_all();
    add_notes(document, output::to_json(met));
    const bool only_skim = document.contains("skim") && !document.contains("keyframes");
    const Json stored = in_place ? Json() : folder->stored_summary().value_or(Json());
    keep_other_sections(document, stored);
    add_importance(document, file, opened.video());
    if (edited) document["revision"] = revision_of(document);
    if (has_report || !only_skim || stored.contains("report")) stage_report(document, *folder);
    if (options.run.stop.stop_requested()) throw Cancelled();
    folder->commit(document, edited ? std::vector<std::string>{} : section_names(document));

    Result result = make_result(file, Outcome::written, folder->path(), std::move(document));
    result.summary.lost = met.lost;
    result.summary.warnings = met.warnings;
    return result;
}

}  // namespace
}  // namespace job

Result render(const std::filesystem::path& summary, const RenderOptions& options) {
    for (const auto file = job::summary_file(summary);;) {
        if (auto result = job::try_render(file, options)) return std::move(*result);
    }
}

}  // namespace keyreel
