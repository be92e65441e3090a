#include "job/inputs.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <format>
#include <map>
#include <optional>
#include <set>

#include "core/files.hpp"
#include "job/ledger.hpp"
#include "keyreel/error.hpp"
#include "media/input.hpp"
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
    " 7z ass crdownload css csv docx edl fcpxml ffconcat gz htm html js json log m3u m3u8 md mpd "
    "nfo"
    " otio part pdf py srt tar txt vtt xlsx xml xmp yaml yml zip ";

std::string lower_case(std::string text) {
    for (char& letter : text) letter = std::tolower(static_cast<unsigned char>(letter));
    return text;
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
    if (!file.has_extension()) return Evidence::none;
    const std::string word = std::format(" {} ", lower_case(file.extension().string().substr(1)));
    if (other_extensions.find(word) != std::string_view::npos) return std::nullopt;
    if ((word == " ts " || word == " mts ") && is_source_code(file)) return std::nullopt;
    return video_extensions.find(word) != std::string_view::npos ? Evidence::extension
                                                                 : Evidence::none;
}

/// Adds the videos under `folder` in the order of their names. Hidden entries are left out.
void search(const fs::path& folder, std::set<fs::path>& visited, std::vector<Video>& videos) {
    std::error_code error;
    if (!visited.insert(fs::canonical(folder, error)).second && !error) return;
    std::set<fs::path> entries;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        if (!entry->path().filename().native().starts_with('.')) entries.insert(entry->path());
    }
    if (error) {
        videos.push_back({.input = folder, .error = folder.string() + ": " + error.message()});
    }
    const Ledger ledger(folder);
    for (const fs::path& entry : entries) {
        const auto status = fs::status(entry, error);
        if (fs::is_directory(status)) {
            search(entry, visited, videos);
        } else if (!fs::is_other(status)) {
            const auto evidence = evidence_for(entry);
            if (evidence && !ledger.owns(entry.filename())) videos.push_back({entry, *evidence});
        }
    }
}

/// A file of unknown kind is usually a side file, so it gives way to a video of its name.
void mark_namesakes(std::vector<Video>& videos) {
    struct Count {
        int all = 0;
        int likely = 0;
    };
    std::map<std::string, Count> counts;
    const auto count_of = [&](const Video& video) -> Count& {
        return counts[lower_case(plain_folder_name(video.input))];  // Some disks ignore case.
    };
    for (const Video& video : videos) {
        Count& count = count_of(video);
        ++count.all;
        if (video.evidence != Evidence::none) ++count.likely;
    }
    for (Video& video : videos) {
        const Count& count = count_of(video);
        video.has_namesake = (video.evidence == Evidence::none ? count.all : count.likely) > 1;
    }
}

}  // namespace

std::string source_address(const std::string& input) {
    if (media::is_url(input)) return media::public_name(input);
    // A link keeps its own name, which is the one that the user knows.
    std::error_code error;
    const fs::path path = fs::absolute(input, error);
    const fs::path folder = fs::canonical(path.parent_path(), error);
    return error ? media::public_name(input) : (folder / path.filename()).string();
}

std::string plain_folder_name(const std::string& input) {
    constexpr std::size_t most_bytes = 200;  // Of 255, leaving room to make it unique.
    const std::string stem = fs::path(file_name(input)).stem();
    const std::size_t start = std::min(stem.find_first_not_of('.'), stem.size());
    const std::string name = output::plain_text(stem.substr(start, most_bytes), "_");
    return name.empty() ? "video" : name;
}

std::string unique_folder_name(const std::string& input) {
    return plain_folder_name(input) + "-" + digest(source_address(input)).substr(0, 8);
}

std::vector<Video> find_videos(const std::vector<std::string>& inputs) {
    std::vector<Video> videos;
    std::map<std::string, std::size_t> positions;  // By address.
    for (std::size_t origin = 0; origin < inputs.size(); ++origin) {
        const std::string& input = inputs[origin];
        std::vector<Video> found;
        std::error_code ignored;
        if (std::set<fs::path> visited; !media::is_url(input) && fs::is_directory(input, ignored)) {
            search(input, visited, found);
            if (found.empty()) found.push_back({.input = input, .error = no_videos_in(input)});
        } else {
            found.push_back({.input = input});
        }
        for (Video& video : found) {
            video.origin = origin;
            const auto [known, is_new] =
                positions.emplace(source_address(video.input), videos.size());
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
