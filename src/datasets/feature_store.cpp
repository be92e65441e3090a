// The HDF5 files that the field shares: features of picked frames, with labels and change points.

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <map>

#include "core/progress.hpp"
#include "datasets/layouts.hpp"
#include "datasets/names.hpp"
#include "datasets/stored.hpp"

namespace keyreel::datasets {
namespace {

using arrays::Node;
using arrays::NodePtr;

/// Where the file does not say, every 15th frame was picked.
constexpr std::size_t usual_step = 15;

struct Frames {
    std::size_t count = 0;
    std::vector<std::size_t> picks;  ///< The frame of each row of features. They rise.
};

std::size_t as_frame(double value, const Node& node) {
    if (value < 0 || value > arrays::most_values || value != std::floor(value)) {
        node.fail(fmt::format("{} is not a possible frame number", value));
    }
    return static_cast<std::size_t>(value);
}

/// 0 if the file does not say.
std::size_t read_frame_count(const Node& video) {
    if (const NodePtr count = video.find("n_frames"))
        return as_frame(positive_number(*count), *count);
    const NodePtr summaries = video.find("user_summary");
    return summaries ? number_table(*summaries).columns : 0;
}

Frames read_frames(const Node& video, std::size_t rows) {
    Frames frames{.count = read_frame_count(video)};
    if (const NodePtr picks = video.find("picks")) {
        for (const double pick : number_list(*picks))
            frames.picks.push_back(as_frame(pick, *picks));
        if (frames.picks.size() != rows) {
            picks->fail(
                fmt::format("has {} values for {} rows of features", frames.picks.size(), rows));
        }
        if (std::ranges::adjacent_find(frames.picks, std::greater_equal()) != frames.picks.end()) {
            picks->fail("its frames must rise");
        }
    } else {
        const bool is_usual =
            frames.count == 0 || (frames.count + usual_step - 1) / usual_step == rows;
        for (std::size_t row = 0; row < rows; ++row) {
            frames.picks.push_back(is_usual ? row * usual_step : row * frames.count / rows);
        }
    }
    if (frames.count == 0) frames.count = frames.picks.back() + usual_step;
    if (frames.picks.back() >= frames.count || rows > frames.count) {
        video.fail(fmt::format("has features beyond its {} frames", frames.count));
    }
    return frames;
}

/// A row for each person, from values for each frame or for each pick.
Matrix by_frame(const Node& node, const Frames& frames) {
    Matrix stored = number_table(node);
    const auto has_side = [&](std::size_t side) {
        return stored.rows == side || stored.columns == side;
    };
    if (stored.columns == frames.count) return stored;
    if (has_side(frames.count) || !has_side(frames.picks.size()))
        return number_table(node, frames.count);

    const Matrix picked = number_table(node, frames.picks.size());
    constexpr std::size_t longest_step = 1000;
    if (frames.count > longest_step * picked.columns ||
        picked.rows * frames.count > arrays::most_values) {
        node.fail(fmt::format("has too few values for {} frames", frames.count));
    }
    Matrix people(picked.rows, frames.count);
    for (std::size_t person = 0; person < people.rows; ++person) {
        std::size_t pick = 0;
        for (std::size_t frame = 0; frame < frames.count; ++frame) {
            if (pick + 1 < picked.columns && frame == frames.picks[pick + 1]) ++pick;
            people.row(person)[frame] = picked.row(person)[pick];
        }
    }
    return people;
}

bool are_choices(const Matrix& people) {
    return std::ranges::all_of(people.values, [](float value) { return value == 0 || value == 1; });
}

/// Grades stay as they are. Scores from 0 to 1, or on any other scale, are spread from 1 to 5.
void make_grades(Labels& labels) {
    labels.kind = LabelKind::grades;
    Matrix& people = labels.people;
    auto [low, high] = std::ranges::minmax(people.values);
    if (low >= 1 && high <= 5) return;
    labels.grade_of_zero = 1;
    low = std::min(low, 0.F);
    high = std::max(high, 1.F);
    for (float& value : people.values)
        value = 1 + (4 * ((value - double{low}) / (double{high} - low)));
}

Matrix as_choices(Matrix people) {
    for (float& value : people.values) value = value > 0 ? 1 : 0;
    return people;
}

/// The most telling labels that the video has. Those of OVP and YouTube merge all people into one.
Labels read_labels(const Node& video, const Frames& frames) {
    for (const std::string name : {"user_scores", "user_summary", "gtsummary", "gtscore"}) {
        const NodePtr node = video.find(name);
        if (!node) continue;
        Labels labels{.frame_seconds = usual_frame_seconds, .people = by_frame(*node, frames)};
        if (const NodePtr rate = video.find("fps"))
            labels.frame_seconds = 1 / positive_number(*rate);
        if (name.ends_with("summary")) {
            labels.people = as_choices(std::move(labels.people));
        } else if (!are_choices(labels.people)) {
            make_grades(labels);
        }
        if (const NodePtr summaries =
                name == "user_scores" ? video.find("user_summary") : nullptr) {
            labels.summaries = as_choices(by_frame(*summaries, frames));
        }
        if (const NodePtr scores =
                labels.kind == LabelKind::choices ? video.find("gtscore") : nullptr) {
            labels.importance = by_frame(*scores, frames).values;
            if (labels.importance.size() != frames.count) scores->fail("must be one list");
        }
        return labels;
    }
    video.fail("has no labels: user_summary, user_scores, gtsummary or gtscore");
}

/// Files differ by a frame in where a segment ends, so only the starts count.
std::vector<FrameRange> read_segments(const Node& node, std::size_t frames) {
    const Matrix points = number_table(node, 2);
    std::vector<FrameRange> segments;
    for (std::size_t row = 0; row < points.rows; ++row) {
        const std::size_t first = as_frame(points.row(row)[0], node);
        const std::size_t last = as_frame(points.row(row)[1], node);
        const bool in_order = row == 0 || first >= points.row(row - 1)[1];
        if (!in_order || last + 1 < first || last > frames) {
            node.fail(fmt::format("segment {} ({} to {}) is out of order or beyond the {} frames",
                                  row + 1, first, last, frames));
        }
        const auto start = static_cast<std::int64_t>(row == 0 ? 0 : first);
        if (first >= frames || (!segments.empty() && start <= segments.back().first)) continue;
        if (!segments.empty()) segments.back().end = start;
        segments.push_back({start, static_cast<std::int64_t>(frames)});
    }
    return segments;
}

FeatureTable as_table(const arrays::Array& features, const Frames& frames, double frame_seconds) {
    std::vector<double> times;
    times.reserve(frames.picks.size());
    for (const std::size_t pick : frames.picks) times.push_back(pick * frame_seconds);
    FeatureTable table(std::move(times));
    const std::size_t width = features.shape.back();
    for (std::size_t column = 0; column < width; ++column) {
        std::vector<float> values(table.rows());
        for (std::size_t row = 0; row < values.size(); ++row) {
            values[row] = static_cast<float>(features.values[(row * width) + column]);
        }
        table.add(fmt::format("stored_{}", column + 1), std::move(values));
    }
    return table;
}

LabelledVideo read_video(const Node& group, const std::string& key) {
    constexpr std::size_t most_columns = 16'384;
    const NodePtr stored = group.at("features");
    const arrays::Array features = finite_numbers(*stored);
    if (features.shape.size() != 2 || features.shape.back() > most_columns) {
        stored->fail(
            fmt::format("must have a row for each pick, and at most {} columns", most_columns));
    }
    const Frames frames = read_frames(group, features.shape.front());
    LabelledVideo video{.name = key, .labels = read_labels(group, frames)};
    video.features = as_table(features, frames, video.labels.frame_seconds);
    if (const NodePtr points = group.find("change_points")) {
        video.segments = read_segments(*points, frames.count);
    }
    if (const NodePtr name = group.find("video_name")) video.aliases.push_back(name->text());
    return video;
}

/// The layout does not say which set it holds, so this goes by the file's name or a video's.
bool holds_summe(const fs::path& file, const Dataset& dataset) {
    return sets_named_in(file.stem()).contains("SumMe") ||
           std::ranges::count(dataset.videos, "Air_Force_One", &LabelledVideo::name) > 0;
}

/// For each video of the data set that the file has.
using StoredSegments = std::map<std::size_t, std::vector<FrameRange>>;

/// A group is of the video that has its name or else its key, and as many frames.
StoredSegments segments_for(const Dataset& dataset, const fs::path& file) {
    constexpr std::int64_t frame_slack = 2;  // Decoders differ in how many frames they count.
    const VideoNames names(dataset);
    const NodePtr root = open_arrays(file);
    StoredSegments found;
    for (const std::string& key : root->names()) {
        const NodePtr group = root->at(key);
        const NodePtr points = group->names().empty() ? nullptr : group->find("change_points");
        if (!points) continue;
        const NodePtr name = group->find("video_name");
        const auto video =
            names.find_sure(name && names.find_sure(name->text()) ? name->text() : key);
        if (!video) continue;
        const auto frames = static_cast<std::int64_t>(dataset.videos[*video].labels.people.columns);
        const std::size_t stored_frames = read_frame_count(*group);
        if (std::abs(frames - static_cast<std::int64_t>(stored_frames)) > frame_slack) continue;
        std::vector<FrameRange> segments = read_segments(*points, stored_frames);
        std::erase_if(segments, [&](FrameRange segment) { return segment.first >= frames; });
        if (segments.empty()) continue;
        segments.back().end = frames;
        found[*video] = std::move(segments);
    }
    return found;
}

}  // namespace

Dataset with_stored_segments(Dataset dataset, const fs::path& root) {
    std::vector<StoredSegments> fitting;
    for (const fs::path& file : files_in(root, hdf5_extensions)) {
        try {
            StoredSegments found = segments_for(dataset, file);
            if (found.size() == dataset.videos.size()) fitting.push_back(std::move(found));
        } catch (const InputError& error) {
            dataset.warnings.push_back(fmt::format("{}; its segments are not used", error.what()));
        }
    }
    if (fitting.size() == 1) {
        for (auto& [video, segments] : fitting.front())
            dataset.videos[video].segments = std::move(segments);
    } else if (fitting.size() > 1) {
        dataset.warnings.push_back(
            root.string() +
            ": several HDF5 files have its videos, so the segments of none are used");
    }
    return dataset;
}

Dataset read_feature_store(const fs::path& file, const RunOptions& run) {
    const NodePtr root = open_arrays(file);
    const std::vector<std::string> keys = root->names();
    Dataset dataset{.store_name = file.filename()};
    std::map<std::string, int> uses;
    Progress progress(run, "reading features");
    for (const std::string& key : keys) {
        progress.update(static_cast<double>(dataset.videos.size()) / keys.size());
        const NodePtr group = root->at(key);
        if (group->names().empty()) continue;
        const LabelledVideo& video = dataset.videos.emplace_back(read_video(*group, key));
        const auto width = [](const LabelledVideo& own) {
            return own.features ? own.features->columns().size() : 0;
        };
        if (width(video) != width(dataset.videos.front())) {
            group->fail(fmt::format("has {} features, but {} has {}", width(video),
                                    dataset.videos.front().name, width(dataset.videos.front())));
        }
        ++uses[key];
        for (const std::string& alias : video.aliases) ++uses[alias];
    }
    if (dataset.videos.empty()) root->fail("has no group of features and labels for any video");
    // A video goes by its own name where that is unique, so that it does in every layout.
    for (LabelledVideo& video : dataset.videos) {
        for (std::string& alias : video.aliases) {
            if (!alias.empty() && uses[alias] == 1) std::swap(video.name, alias);
        }
    }
    dataset.best_person = holds_summe(file, dataset);
    dataset.layout = dataset.best_person ? "SumMe in HDF5" : "HDF5";
    const auto is_graded = [](const LabelledVideo& video) {
        return video.labels.kind == LabelKind::grades;
    };
    if (!dataset.best_person && std::ranges::none_of(dataset.videos, is_graded)) {
        dataset.warnings.push_back(file.string() +
                                   ": has no user_scores, so rank is against summaries, and does "
                                   "not compare with published figures on people's raw scores");
    }
    return dataset;
}

}  // namespace keyreel::datasets
