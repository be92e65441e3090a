#include "datasets/videos.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/parallel_for.hpp"
#include "core/progress.hpp"
#include "core/threads.hpp"
#include "folders/search.hpp"
#include "media/video.hpp"
#include "output/text.hpp"

namespace keyreel::datasets {
namespace {

namespace fs = std::filesystem;

/// Equal for paths that differ only as the names in labels may.
std::string key_of(const fs::path& path) {
    return output::caseless(output::plain_text(path.native(), "\uFFFD"));
}

/// The file's name and then, since labels of an original serve its proxy, its stem.
std::vector<fs::path> names_to_try(const fs::path& written) {
    if (!has_video_extension(written)) return {written.filename()};
    return {written.filename(), written.stem()};
}

struct Measured {
    std::optional<VideoLength> length;
    std::string fault;
};

Measured measure(const fs::path& file, const RunOptions& run) {
    if (file.empty()) return {};
    try {
        const RunOptions whole{.allow_playlists = run.allow_playlists, .stop = run.stop};
        const media::Video video(file, whole);
        const VideoIndex& index = video.index();
        const double seconds = index.duration().seconds();
        const bool has_lost = !index.lost.empty();
        return {
            VideoLength{seconds, index.frame_count(), has_lost,
                        has_lost ? std::max(seconds, index.lost.back().end.seconds()) : seconds}};
    } catch (const InputError& error) {
        return {.fault = error.what()};
    }
}

}  // namespace

VideoFiles::VideoFiles(fs::path root) : root_(std::move(root)) {
    for (const FoundVideo& video : videos_under(root_)) {
        if (!video.error.empty()) continue;
        const fs::path file = video.input();
        files_.emplace(key_of(file.filename()), file);
        if (video.evidence == Evidence::extension) files_.emplace(key_of(file.stem()), file);
    }
}

fs::path as_written_path(std::string name) {
    std::ranges::replace(name, '\\', '/');
    return fs::path(name).lexically_normal();
}

std::vector<fs::path> VideoFiles::find(const std::string& name, const fs::path& near) const {
    const fs::path written = files_.contains(key_of(name)) ? fs::path(name) : as_written_path(name);
    // The labels may give the way to a video that lies elsewhere.
    std::error_code ignored;
    const fs::path direct = (near / written).lexically_normal();
    const bool is_outside = !direct.native().starts_with((root_ / "").native());
    if (is_outside && has_video_extension(direct) && fs::is_regular_file(direct, ignored)) {
        return {direct};
    }
    for (const fs::path& file_name : names_to_try(written)) {
        std::vector<fs::path> best = best_in(written.parent_path(), file_name, near);
        if (!best.empty()) return best;
    }
    return {};
}

fs::path VideoFiles::only_namesake(const std::string& name) const {
    for (const fs::path& file_name : names_to_try(as_written_path(name))) {
        const std::string key = key_of(file_name);
        if (files_.count(key) == 1) return files_.find(key)->second;
    }
    return {};
}

std::vector<fs::path> VideoFiles::best_in(const fs::path& written_folder, const fs::path& file_name,
                                          const fs::path& near) const {
    const std::string folders = key_of(("/" / written_folder / "").lexically_normal());
    const std::string near_folder = key_of(near / "");

    std::vector<fs::path> best;
    std::tuple<bool, bool, bool, bool, bool> best_fit;
    for (auto [entry, end] = files_.equal_range(key_of(file_name)); entry != end; ++entry) {
        const fs::path& file = entry->second;
        const std::string folder = key_of(file.parent_path() / "");
        // A path from another machine has more folders, and ends as the one from the root does.
        const bool in_folders = folder.ends_with(folders);
        const fs::path from_root = file.lexically_relative(root_).parent_path();
        if (!in_folders && !folders.ends_with(key_of("/" / from_root / ""))) continue;
        const std::tuple fit{key_of(file.filename()) == entry->first, in_folders,
                             folder == key_of((near / written_folder / "").lexically_normal()),
                             folder.starts_with(near_folder),
                             file.filename() == file_name || file.stem() == file_name};
        if (fit > best_fit) best.clear();
        best_fit = std::max(best_fit, fit);
        if (fit == best_fit) best.push_back(file);
    }
    return best;
}

std::string VideoFiles::name_of(const fs::path& file) const {
    return file.lexically_relative(root_);
}

VideoLengths measure_videos(Dataset& dataset, const RunOptions& run) {
    const std::size_t count = dataset.videos.size();
    std::vector<Measured> results(count);
    Progress progress(run, "opening videos");
    parallel_for(
        count, thread_count(run.threads),
        [&](std::size_t index) { results[index] = measure(dataset.videos[index].file, run); },
        [&](double done) { progress.update(done); });

    VideoLengths lengths;
    for (LabelledVideo& video : dataset.videos) {
        const Measured& result = results[lengths.size()];
        lengths.push_back(result.length);
        if (result.length) continue;
        video.file.clear();
        if (result.fault.empty()) {
            dataset.missing.push_back(video.name);
        } else {
            dataset.errors.push_back(result.fault);
        }
    }
    return lengths;
}

VideoLengths find_and_measure_videos(Dataset& dataset, const fs::path& root,
                                     const RunOptions& run) {
    const VideoFiles files(root);
    for (LabelledVideo& video : dataset.videos) {
        // Only the last part, so that a name in a downloaded file leads nowhere else.
        const std::vector<fs::path> found =
            files.find(video.name.substr(video.name.find_last_of("/\\") + 1), root);
        // SumMe has each video twice, and its labels count the frames of the MP4.
        const auto chosen = std::ranges::min_element(found, {}, [](const fs::path& file) {
            const bool in_place = key_of(file.parent_path().filename()).starts_with("video");
            return std::pair(!in_place, !has_extension(file, " mp4 "));
        });
        if (chosen != found.end()) video.file = *chosen;
    }
    return measure_videos(dataset, run);
}

bool are_far_apart(double a, double b) { return std::abs(a - b) > std::max(2.0, 0.02 * a); }

void compare_lengths(Dataset& dataset, const VideoLengths& lengths) {
    for (std::size_t index = 0; index < lengths.size(); ++index) {
        const LabelledVideo& video = dataset.videos[index];
        const std::optional<VideoLength>& length = lengths[index];
        const double labelled = video.labels.frame_seconds * video.labels.people.columns;
        if (length && are_far_apart(labelled, length->seconds)) {
            dataset.warnings.push_back(
                fmt::format("{}: lasts {:.1f} s, but its labels cover {:.1f} s",
                            video.file.string(), length->seconds, labelled));
        }
    }
}

}  // namespace keyreel::datasets
