#include "folders/search.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cctype>
#include <cstring>
#include <functional>
#include <set>

#include "core/files.hpp"
#include "folders/ledger.hpp"
#include "output/text.hpp"

namespace keyreel {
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

/// GoPro puts the chapter before the recording's number: GH010123, GH020123, or GOPR0123, GP010123.
std::string sort_key(const fs::path& file) {
    std::string stem = output::lower_case(file.stem());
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

bool may_be_video(const fs::path& file) {
    return !has_extension(file, other_extensions) &&
           !(has_extension(file, " ts mts ") && is_source_code(file));
}

struct Search {
    std::function<bool(const fs::path&)> is_wanted;
    std::function<void(const fs::path&)> on_file;
    std::function<void(const fs::path&, std::error_code)> on_unreadable_folder;
    std::set<fs::path> visited;

    /// `outer` is the nearest ledger above `folder`, which may own files in it.
    void enter(const fs::path& folder, const Ledger* outer = nullptr) {
        std::error_code error;
        if (!visited.insert(fs::canonical(folder, error)).second && !error) return;
        const std::vector<fs::path> entries = entries_of(folder, error);
        if (error && on_unreadable_folder) on_unreadable_folder(folder, error);
        const Ledger own(folder);
        const Ledger& ledger = own.files.empty() && outer != nullptr ? *outer : own;
        for (const fs::path& entry : entries) {
            const auto status = fs::status(entry, error);
            if (fs::is_directory(status)) {
                enter(entry, &ledger);
            } else if (!fs::is_other(status) && is_wanted(entry) &&
                       !ledger.owns(entry.lexically_relative(ledger.folder))) {
                on_file(entry);
            }
        }
    }
};

}  // namespace

bool is_passed_over(const FoundVideo& video, const InputError& error) {
    const bool only_sound = dynamic_cast<const AudioOnlyError*>(&error) != nullptr;
    return video.evidence == Evidence::none ||
           (video.evidence == Evidence::extension && only_sound);
}

std::vector<FoundVideo> videos_under(const fs::path& folder) {
    std::vector<FoundVideo> videos;
    const auto add_video = [&](const fs::path& file) {
        videos.push_back({file, has_video_extension(file) ? Evidence::extension : Evidence::none});
    };
    const auto add_fault = [&](const fs::path& unread, std::error_code error) {
        videos.push_back({.recording = unread, .error = unread.string() + ": " + error.message()});
    };
    Search{may_be_video, add_video, add_fault}.enter(folder);
    return videos;
}

std::vector<fs::path> files_under(const fs::path& folder, std::string_view extensions) {
    std::vector<fs::path> files;
    Search{[&](const fs::path& file) { return has_extension(file, extensions); },
           [&](const fs::path& file) { files.push_back(file); }}
        .enter(folder);
    return files;
}

std::vector<fs::path> entries_of(const fs::path& folder, std::error_code& error) {
    std::vector<fs::path> entries;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        if (!entry->path().filename().native().starts_with('.')) entries.push_back(entry->path());
    }
    std::ranges::sort(entries, in_natural_order);
    return entries;
}

bool has_extension(const fs::path& file, std::string_view extensions) {
    const std::string extension = output::lower_case(file.extension());
    return !extension.empty() &&
           extensions.find(fmt::format(" {} ", extension.substr(1))) != std::string_view::npos;
}

bool has_video_extension(const fs::path& file) { return has_extension(file, video_extensions); }

bool in_natural_order(const fs::path& a, const fs::path& b) {
    const int order = strverscmp(sort_key(a).c_str(), sort_key(b).c_str());
    return order == 0 ? a < b : order < 0;
}

}  // namespace keyreel
