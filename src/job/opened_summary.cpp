#include "job/opened_summary.hpp"

#include <fmt/format.h>
#include <span>

#include "job/edits.hpp"
#include "job/inputs.hpp"
#include "job/single.hpp"
#include "keyreel/error.hpp"
#include "media/input.hpp"
#include "output/entry.hpp"
#include "output/summary_json.hpp"

namespace keyreel::job {
namespace {

namespace fs = std::filesystem;
using output::Entry;
using output::Json;

Json read_document(const fs::path& file) {
    std::error_code ignored;
    if (has_video_extension(file) && fs::is_regular_file(file, ignored)) {
        throw InputError(file.string() + ": is a video; name its summary.json or result folder");
    }
    Json document = output::read_json(file);
    std::ignore = output::summary_from_json(document, file);
    for (const char* key : {"keyframes", "shots", "events", "skim", "importance", "report"}) {
        if (document.contains(key) && document[key].is_null()) document.erase(key);
    }
    return document;
}

/// The entries that each describe one file: the parts, or the source itself.
std::vector<Entry> files_of(const Entry& source) {
    const bool joined = source.has("parts") && !source["parts"].json().empty();
    return joined ? source["parts"].items() : std::vector{source};
}

/// A summary may come from anyone, so by itself it opens only plain local files.
std::string local_file(const Entry& described, const fs::path& home, std::string_view advice) {
    const std::string path = output::get_path(described.json(), "path");
    const auto refuse = [&](std::string_view cause) {
        described["path"].fail(
            fmt::format("is \"{}\", {}; {}", media::public_name(path), cause, advice));
    };
    if (media::is_url(path)) refuse("a URL, which is fetched only if you name it yourself");
    const fs::path file = home / path;
    std::error_code error;
    if (!fs::is_regular_file(file, error) || path.find('\0') != std::string::npos) {
        refuse(error ? "which cannot be opened: " + error.message() : "which is not a file");
    }
    return file;
}

Recording find_source(const Entry& source, const fs::path& home, const RenderOptions& options) {
    const std::vector<Entry> files = files_of(source);
    if (!options.source.empty()) {
        Recording named = join_inputs(options.source, options.run);
        if (named.parts.size() == files.size()) return named;
        throw OptionError(fmt::format("the summary is of {} file{}, but --source names {}",
                                      files.size(), files.size() == 1 ? "" : "s",
                                      named.parts.size()));
    }
    const std::string_view advice =
        files.size() == 1 ? "--source FILE says where the video is"
                          : "--source says where the parts are: their folder, or each";
    std::vector<std::string> paths;
    paths.reserve(files.size());
    for (const Entry& file : files) paths.push_back(local_file(file, home, advice));
    return Recording(std::move(paths));
}

void require_same_content(const Entry& source, const Source& found) {
    for (std::size_t part = 0; const Entry& file : files_of(source)) {
        const SourcePart actual =
            found.parts.empty() ? SourcePart{found.path, found.fingerprint} : found.parts[part++];
        if (!file.has("fingerprint") || file["fingerprint"].text() == actual.fingerprint) continue;
        file["fingerprint"].fail(
            fmt::format("is not that of {}, which has changed or is another video; name the right "
                        "one with --source FILE, or remove the fingerprint to use this one",
                        actual.path));
    }
}

void require_audio_track(const Entry& root, int tracks) {
    if (!root.has("skim") || !root["skim"].has("audio_track")) return;
    const Entry track = root["skim"]["audio_track"];
    track.require(tracks > 0, "is set, but the video has no sound");
    track.require(track.whole() >= 1 && track.whole() <= tracks,
                  fmt::format("must be from 1 to {} for this video", tracks));
}

/// Takes over the facts that indexing gives, which are all but the picture's size.
void refresh(Json& source, Source found) {
    Json facts = output::to_json(Summary{.source = std::move(found)})["source"];
    const auto take = [](Json& stored, Json& fresh) {
        for (const char* key : {"path", "path_bytes", "width", "height", "parts"}) fresh.erase(key);
        stored.update(fresh);
    };
    if (facts.contains("parts")) {
        for (std::size_t part = 0; Json& fresh : facts["parts"])
            take(source["parts"][part++], fresh);
    }
    take(source, facts);
}

/// The picture's size is known only from a decoded frame.
void refresh_size(Json& source, media::Video& video) {
    const std::vector<std::int32_t> first{0};
    video.scan<std::int64_t>(
        {"measuring", media::split_into_runs(video.index(), first)},
        [](const media::FrameSource& next_frame, const auto& emit) {
            while (const auto picture = next_frame()) emit(picture->number, 0);
        },
        [](std::int64_t /*frame*/) {});
    if (video.source().width == 0) return;
    source["width"] = video.source().width;
    source["height"] = video.source().height;
}

void put_paths(Json& source, const Recording& address) {
    output::put_path(source, "path", address.parts.front());
    if (!source.contains("parts")) return;
    for (std::size_t part = 0; Json& entry : source["parts"]) {
        output::put_path(entry, "path", address.parts[part++]);
    }
}

}  // namespace

fs::path summary_file(const fs::path& path) {
    std::error_code ignored;
    if (media::is_url(path)) {
        throw InputError(media::public_name(path) + ": a summary must be a local file");
    }
    return fs::is_directory(path, ignored) ? path / summary_name : path;
}

OpenedSummary::OpenedSummary(const fs::path& file, const RenderOptions& options)
    : home_(file.has_parent_path() ? file.parent_path() : "."), run_(options.run) {
    run_.from = run_.to = std::nullopt;
    check_options(run_);
    document_ = read_document(file);
    const std::string name = file;
    const Entry root(document_, name);
    check_file_names(document_, name, home_);

    const Recording recording = find_source(root["source"], home_, options);
    try {
        video_ = std::make_unique<media::Video>(recording, run_);
    } catch (const InputError& error) {
        if (!options.source.empty()) throw;
        root["source"].fail(fmt::format("cannot be read: {}", error.what()));
    }
    const Source& found = video_->source();
    source_ = {addresses_of(recording), found.fingerprint};
    require_same_content(root["source"], found);
    require_audio_track(root, found.audio_tracks);
    settle_times(document_, name, video_->index());
    const bool is_other_content =
        document_["source"].value("fingerprint", Json()) != found.fingerprint;
    refresh(document_["source"], found);
    if (is_other_content) refresh_size(document_["source"], *video_);
    if (!options.source.empty()) document_ = portable_document();
}

Summary OpenedSummary::damage_met() const {
    const bool has_decoded = video_->source().width > 0;
    return has_decoded ? video_->summary() : Summary{};
}

Json OpenedSummary::portable_document() const {
    Json document = document_;
    put_paths(document["source"], source_.address);
    return document;
}

}  // namespace keyreel::job
