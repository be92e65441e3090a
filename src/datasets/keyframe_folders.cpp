// OVP and VSUMM: VIDEO/user1/Frame121.jpeg is a picture that one person chose.

#include <fmt/format.h>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "datasets/layouts.hpp"
#include "datasets/names.hpp"
#include "datasets/videos.hpp"
#include "output/text.hpp"

namespace keyreel::datasets {
namespace {

/// One person's pictures by their frame, from 0.
using Choice = std::map<std::size_t, fs::path>;

/// Methods' results may lie beside these.
std::vector<fs::path> people_of(const fs::path& video) {
    std::vector<fs::path> people = subfolders_of(video);
    std::erase_if(people, [](const fs::path& folder) {
        return !output::lower_case(folder.filename()).starts_with("user");
    });
    return people;
}

std::vector<fs::path> pictures_in(const fs::path& person) {
    return files_in(person, " jpeg jpg png bmp ");
}

/// The last number in the name, which counts from 1.
std::size_t frame_of(const fs::path& picture) {
    constexpr std::size_t most_frames = 10'000'000;
    constexpr std::string_view digits = "0123456789";
    const std::string name = picture.stem();
    const std::size_t last = name.find_last_of(digits);
    std::size_t number = most_frames + 1;
    if (last != std::string::npos) {
        const std::size_t first = name.find_last_not_of(digits, last) + 1;
        std::from_chars(name.data() + first, name.data() + last + 1, number);
    }
    if (number > most_frames) {
        throw InputError(picture.string() +
                         ": the name must give the frame, as Frame121.jpeg does");
    }
    return std::max<std::size_t>(number, 1) - 1;
}

std::vector<Choice> choices_for(const fs::path& video) {
    std::vector<Choice> choices;
    for (const fs::path& person : people_of(video)) {
        Choice choice;
        for (const fs::path& picture : pictures_in(person))
            choice.emplace(frame_of(picture), picture);
        if (!choice.empty()) choices.push_back(std::move(choice));
    }
    return choices;
}

/// The frames are the video's own. Without it, or in a copy with too few, they have the usual rate.
Labels labels_of(const std::vector<Choice>& choices, const std::optional<VideoLength>& length) {
    std::size_t frames = 0;
    for (const Choice& choice : choices) frames = std::max(frames, choice.rbegin()->first + 1);
    Labels labels{.kind = LabelKind::keyframes, .frame_seconds = usual_frame_seconds};
    if (length) {
        const double own = length->seconds / length->frames;
        if (frames * own < length->whole_seconds + 1) labels.frame_seconds = own;
        frames =
            std::max<std::size_t>(frames, std::llround(length->seconds / labels.frame_seconds));
    }
    labels.people = Matrix(choices.size(), frames);
    for (const Choice& choice : choices) {
        const std::span<float> chosen = labels.people.row(labels.pictures.size());
        std::vector<fs::path>& pictures = labels.pictures.emplace_back();
        for (const auto& [frame, picture] : choice) {
            chosen[frame] = 1;
            pictures.push_back(picture);
        }
    }
    return labels;
}

}  // namespace

bool has_keyframe_folders(const fs::path& folder) {
    return std::ranges::any_of(subfolders_of(folder), [](const fs::path& video) {
        return std::ranges::any_of(
            people_of(video), [](const fs::path& person) { return !pictures_in(person).empty(); });
    });
}

Dataset read_keyframe_folders(const fs::path& folder, const fs::path& root, const RunOptions& run) {
    Dataset dataset{.layout = "OVP or VSUMM"};
    std::vector<std::vector<Choice>> choices;
    for (const fs::path& video : subfolders_of(folder)) {
        std::vector<Choice> own = choices_for(video);
        if (own.empty()) continue;
        choices.push_back(std::move(own));
        dataset.videos.push_back({.name = video.filename()});
    }
    add_keys(dataset);
    const VideoLengths lengths = find_and_measure_videos(dataset, root, run);
    for (std::size_t index = 0; index < lengths.size(); ++index) {
        dataset.videos[index].labels = labels_of(choices[index], lengths[index]);
    }
    compare_lengths(dataset, lengths);
    return dataset;
}

}  // namespace keyreel::datasets
