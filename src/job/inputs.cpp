#include "job/inputs.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cctype>
#include <cstring>
#include <map>
#include <optional>
#include <set>

#include "core/files.hpp"
#include "job/ledger.hpp"
#include "keyreel/error.hpp"
#include "media/input.hpp"
#include "media/video.hpp"
#include "output/text.hpp"

namespace keyreel::job {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view video_extensions =
    " 264 265 3g2 3gp asf av1 avi dav divx dv f4v flv h264 h265 hevc insv ivf m1v m2t m2ts m2v m4v"
    " mjpeg mjpg mkv mov mp4 mpeg mpg mts mxf nut obu ogv qt rm rmvb ts vob webm wmv wtv y4m ";

constexpr std::string_view other_extensions =
    // Stills, and the previews that cameras put beside their videos.
    " apng arw avif bmp cr2 cr3 dds dng dpx exr gif gpr hdr heic heif ico j2k jfif jp2 jpe jpeg jpg"
    " jxl lrf lrv nef orf pam pbm pcx pgm png ppm psd qoi raf rw2 svg tga thm tif tiff webp xbm xpm"
    // Sound.
    " aac ac3 aif aiff amr ape flac m4a m4b mka mp2 mp3 oga opus wav wma"
    // Text, lists, documents, archives and unfinished downloads.
    " 7z ass crdownload css csv docx edl fcpxml ffconcat gz htm html js json log m3u m3u8 md mpd"
    " nfo otio part pdf py srt tar txt vtt xlsx xml xmp yaml yml zip ";

std::string lower_case(std::string text) {
    for (char& letter : text) letter = std::tolower(static_cast<unsigned char>(letter));
    return text;
}

bool is_listed(const fs::path& file, std::string_view extensions) {
    const std::string extension = lower_case(file.extension());
    return !extension.empty() &&
           extensions.find(fmt::format(" {} ", extension.substr(1))) != std::string_view::npos;
}

/// GoPro puts the chapter before the recording's number: GH010123, GH020123, or GOPR0123, GP010123.
std::string sort_key(const fs::path& file) {
    std::string stem = lower_case(file.stem());
    const auto digits_from = [&](std::size_t start) {
        return stem.find_first_not_of("0123456789", start) >= 8;
    };
    if (stem.size() >= 8 && stem.starts_with('g') && digits_from(4)) {
        const std::string kind = stem.substr(0, 4);
        if (kind == "gopr" ||
            (std::isalpha(static_cast<unsigned char>(kind[1])) != 0 && digits_from(2))) {
            stem.replace(
                0, 8,
                fmt::format("g{}-{}", stem.substr(4, 4), kind == "gopr" ? "00" : kind.substr(2)));
        }
    }
    return stem + '\1' + file.extension().string();  // "trip.mp4" before "trip 2.mp4".
}

/// Transport streams share their extensions with TypeScript.
bool is_source_code(const fs::path& file) {
    try {
        const std::string start = read_file(file, 1024);
        return !start.empty() && start.find_first_of({"\0\xff", 2}) == std::string::npos;
    } catch (const InputError&) {
        return false;  // Opening it as a video will report the cause.
    }
}

/// Absent for a file that is known not to be a video.
std::optional<Evidence> evidence_for(const fs::path& file) {
    if (is_listed(file, other_extensions)) return std::nullopt;
    if (is_listed(file, " ts mts ") && is_source_code(file)) return std::nullopt;
    return has_video_extension(file) ? Evidence::extension : Evidence::none;
}

/// Adds the videos under `folder` in natural order. Hidden entries are left out.
/// `outer` is the nearest ledger above it, which may own files in it.
void search(const fs::path& folder, const Ledger* outer, std::set<fs::path>& visited,
            std::vector<FoundVideo>& videos) {
    std::error_code error;
    if (!visited.insert(fs::canonical(folder, error)).second && !error) return;
    std::vector<fs::path> entries;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        if (!entry->path().filename().native().starts_with('.')) entries.push_back(entry->path());
    }
    std::ranges::sort(entries, in_natural_order);
    if (error) {
        videos.push_back({.recording = folder, .error = folder.string() + ": " + error.message()});
    }
    const Ledger own(folder);
    const Ledger& ledger = own.files.empty() && outer != nullptr ? *outer : own;
    for (const fs::path& entry : entries) {
        const auto status = fs::status(entry, error);
        if (fs::is_directory(status)) {
            search(entry, &ledger, visited, videos);
        } else if (!fs::is_other(status)) {
            const auto evidence = evidence_for(entry);
            if (evidence && !ledger.owns(entry.lexically_relative(ledger.folder))) {
                videos.push_back({entry, *evidence});
            }
        }
    }
}

/// The video that `input` names, or those under it. A folder without any gives one with an error.
std::vector<FoundVideo> videos_in(const std::string& input) {
    std::error_code ignored;
    if (media::is_url(input) || !fs::is_directory(input, ignored)) return {{.recording = input}};
    std::vector<FoundVideo> found;
    std::set<fs::path> visited;
    search(input, nullptr, visited, found);
    if (found.empty()) found.push_back({.recording = input, .error = no_videos_in(input)});
    return found;
}

/// A faulty file that is not passed over stays a part, so that opening the whole reports it.
bool is_part(const FoundVideo& video, const RunOptions& run) {
    if (video.evidence == Evidence::named) return true;
    try {
        const RunOptions whole{.allow_playlists = run.allow_playlists, .stop = run.stop};
        const media::Video opened(video.recording, whole);
        return true;
    } catch (const InputError& error) {
        return !is_passed_over(video, error);
    }
}

/// A file of unknown kind is usually a side file, so it gives way to a video of its name.
void mark_namesakes(std::vector<FoundVideo>& videos) {
    struct Count {
        int all = 0;
        int likely = 0;
    };
    std::map<std::string, Count> counts;
    const auto count_of = [&](const FoundVideo& video) -> Count& {
        return counts[lower_case(plain_folder_name(video.recording))];  // Some disks ignore case.
    };
    for (const FoundVideo& video : videos) {
        Count& count = count_of(video);
        ++count.all;
        if (video.evidence != Evidence::none) ++count.likely;
    }
    for (FoundVideo& video : videos) {
        const Count& count = count_of(video);
        video.has_namesake = (video.evidence == Evidence::none ? count.all : count.likely) > 1;
    }
}

}  // namespace

bool is_passed_over(const FoundVideo& video, const InputError& error) {
    const bool only_sound = dynamic_cast<const AudioOnlyError*>(&error) != nullptr;
    return video.evidence == Evidence::none ||
           (video.evidence == Evidence::extension && only_sound);
}

std::string source_address(const std::string& input) {
    if (media::is_url(input)) return media::public_name(input);
    // A link keeps its own name, which is the one that the user knows.
    std::error_code error;
    const fs::path path = fs::absolute(input, error);
    const fs::path folder = fs::canonical(path.parent_path(), error);
    return error ? media::public_name(input) : (folder / path.filename()).string();
}

Recording addresses_of(const Recording& recording) {
    Recording addresses = recording;
    for (std::string& part : addresses.parts) part = source_address(part);
    return addresses;
}

std::string plain_folder_name(const Recording& recording) {
    constexpr std::size_t most_bytes = 200;  // Of 255, leaving room to make it unique.
    const std::string stem = fs::path(output::file_name(recording.parts.front())).stem();
    const std::size_t start = std::min(stem.find_first_not_of('.'), stem.size());
    const std::string name = output::plain_text(stem.substr(start, most_bytes), "_");
    return (name.empty() ? "video" : name) + (recording.parts.size() > 1 ? "-joined" : "");
}

std::string unique_folder_name(const Recording& recording) {
    std::string addresses;
    for (const std::string& part : recording.parts) addresses += source_address(part) + '\0';
    return plain_folder_name(recording) + "-" + digest(addresses).substr(0, 8);
}

bool has_video_extension(const fs::path& file) { return is_listed(file, video_extensions); }

bool in_natural_order(const fs::path& a, const fs::path& b) {
    const int order = strverscmp(sort_key(a).c_str(), sort_key(b).c_str());
    return order == 0 ? a < b : order < 0;
}

Recording join_inputs(const std::vector<std::string>& inputs, const RunOptions& run) {
    std::vector<std::string> parts;
    for (const std::string& input : inputs) {
        const std::size_t before = parts.size();
        for (const FoundVideo& video : videos_in(input)) {
            if (!video.error.empty()) throw InputError(video.error);
            if (is_part(video, run)) parts.push_back(video.input());
        }
        if (parts.size() == before) throw InputError(no_videos_in(input));
    }
    return Recording(std::move(parts));
}

std::vector<FoundVideo> find_videos(const std::vector<std::string>& inputs) {
    std::vector<FoundVideo> videos;
    std::map<std::string, std::size_t> positions;  // By address.
    for (std::size_t origin = 0; origin < inputs.size(); ++origin) {
        for (FoundVideo& video : videos_in(inputs[origin])) {
            video.origin = origin;
            const auto [known, is_new] =
                positions.emplace(source_address(video.input()), videos.size());
            if (is_new) videos.push_back(video);
            Evidence& evidence = videos[known->second].evidence;
            evidence = std::min(evidence, video.evidence);
        }
    }
    mark_namesakes(videos);
    return videos;
}

std::string no_videos_in(const std::string& folder) {
    return folder + ": no videos in this folder";
}

}  // namespace keyreel::job
