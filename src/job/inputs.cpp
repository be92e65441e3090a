#include "job/inputs.hpp"

#include <algorithm>
#include <map>

#include "folders/ledger.hpp"
#include "keyreel/error.hpp"
#include "keyreel/job.hpp"
#include "media/input.hpp"
#include "media/video.hpp"
#include "output/text.hpp"

namespace keyreel {
namespace job {
namespace {

namespace fs = std::filesystem;

/// The video that `input` names, or those under it. A folder without any gives one with an error.
std::vector<FoundVideo> videos_in(const std::string& input) {
    std::error_code ignored;
    if (media::is_url(input) || !fs::is_directory(input, ignored)) return {{.recording = input}};
    std::vector<FoundVideo> found = videos_under(input);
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
        return counts[output::lower_case(
            plain_folder_name(video.recording))];  // Some disks ignore case.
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

}  // namespace job

Recording join_inputs(const std::vector<std::string>& inputs, const RunOptions& run) {
    using namespace job;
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

}  // namespace keyreel
