// SumMe: for each frame and person, the number of the chosen segment that it is in, or 0.

#include <algorithm>

#include "core/progress.hpp"
#include "datasets/layouts.hpp"
#include "datasets/names.hpp"
#include "datasets/stored.hpp"
#include "datasets/videos.hpp"

namespace keyreel::datasets {
namespace {

Labels read_labels(const arrays::Node& file) {
    const arrays::NodePtr choices = file.at("user_score");
    const arrays::NodePtr frames = file.find("nFrames");
    Labels labels{.people = frames ? number_table(*choices, positive_number(*frames))
                                   : number_table(*choices)};
    for (float& value : labels.people.values) value = value > 0 ? 1 : 0;
    // The duration is that of the whole file, whose sound may run on for a second.
    const arrays::NodePtr duration = file.find("FPS") ? nullptr : file.find("video_duration");
    labels.frame_seconds = duration ? positive_number(*duration) / labels.people.columns
                                    : 1 / positive_number(*file.at("FPS"));
    return labels;
}

}  // namespace

Dataset read_summe(std::vector<fs::path> files, const fs::path& root, const RunOptions& run) {
    std::ranges::sort(files);  // The HDF5 files number the videos in this order.
    Dataset dataset{.layout = "SumMe", .best_person = true};
    Progress progress(run, "reading labels");
    for (const fs::path& file : files) {
        progress.update(static_cast<double>(dataset.videos.size()) / files.size());
        dataset.videos.push_back({.name = file.stem(), .labels = read_labels(*open_arrays(file))});
    }
    if (files.size() > 1) add_keys(dataset);
    compare_lengths(dataset, find_and_measure_videos(dataset, root, run));
    return dataset;
}

}  // namespace keyreel::datasets
