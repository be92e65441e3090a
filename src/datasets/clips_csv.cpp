// A user's own labels: rows of video, user, start and end, as the report page saves them.

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <map>
#include <set>

#include "core/progress.hpp"
#include "core/ranges.hpp"
#include "datasets/layouts.hpp"
#include "datasets/numbers.hpp"
#include "datasets/sheet.hpp"
#include "datasets/videos.hpp"
#include "output/text.hpp"

namespace keyreel::datasets {
namespace {

enum Cell : std::uint8_t { video_cell, user_cell, start_cell, end_cell };

constexpr std::array<ColumnName, 4> clip_columns{{
    {" video videoname videofile videoid filename file "},
    {" user username userid person annotator labeller labeler rater ", true},
    {" start starts starttime starttimes startsec startseconds begin from in inpoint "},
    {" end ends endtime endtimes endsec endseconds stop to out outpoint "},
}};

/// What `keyreel export --format csv` has besides those.
constexpr std::array<ColumnName, 3> export_columns{{{" kind "}, {" number "}, {" startframe "}}};

/// A time that was rounded up may pass the video's end by this many seconds.
constexpr double end_slack = 1;

constexpr std::size_t most_clips = 2'000'000;

/// A row, with the file that it is from.
struct Clip {
    const fs::path* file = nullptr;
    const NumberReader* numbers = nullptr;
    Row row;

    [[noreturn]] void fail(std::string_view cause) const { fail_at(*file, row.line, cause); }
};

/// Without the apostrophe that keeps a spreadsheet from taking the text for a formula.
std::string unguarded(const std::string& text) {
    const std::size_t sign = text.find_first_not_of(" \t\r", 1);
    const bool is_guarded =
        text.starts_with('\'') && sign != std::string::npos && text.find_first_of("=+-@") == sign;
    return is_guarded ? text.substr(1) : text;
}

std::string user_of(const Clip& clip) {
    return output::caseless(unguarded(clip.row.cells[user_cell]));
}

/// The rows of all files, gathered by video.
class Clips {
public:
    explicit Clips(const fs::path& root) : videos_(root) {}

    void add_file(const fs::path& file, Progress& progress) {
        if (Sheet::fits(file, export_columns)) {
            throw InputError(file.string() +
                             ": an export, not labels; the report page saves those");
        }
        const Sheet sheet(file, read_sheet_text(file), clip_columns);
        NumberReader& numbers = readers_.emplace_back(file, sheet.separator());
        ClipsByName by_name;
        std::size_t line_with_user = 0;
        std::size_t line_without = 0;
        sheet.for_each_row([&](const Row& row) {
            progress.update(0);
            const Clip clip{&file, &numbers, row};
            if (row.cells[video_cell].empty()) clip.fail("the video is missing");
            if (row.cells[start_cell].empty()) clip.fail("the start is missing");
            if (row.cells[end_cell].empty()) clip.fail("the end is missing");
            if (++count_ > most_clips)
                clip.fail(fmt::format("over the limit of {} clips", most_clips));
            numbers.study(row.cells[start_cell]);
            numbers.study(row.cells[end_cell]);
            (row.cells[user_cell].empty() ? line_without : line_with_user) = row.line;
            by_name[row.cells[video_cell]].push_back(clip);
        });
        if (line_with_user > 0 && line_without > 0) {
            fail_at(file, line_without, "the user is missing, though other lines name one");
        }
        add_to_groups(by_name);
    }

    /// Rows without a user may be a named person's or someone else's. They pass only where that
    /// makes no difference: one person is named in all, and not for the same video.
    void check_users() const {
        std::map<std::string, const Clip*> people;
        for (const auto& [key, group] : groups) {
            for (const Clip& clip : group) people.emplace(user_of(clip), &clip);
        }
        people.erase("");
        const auto is_named = [](const Clip& clip) { return !clip.row.cells[user_cell].empty(); };
        for (const auto& [key, group] : groups) {
            const auto unnamed = std::ranges::find_if_not(group, is_named);
            const auto named = std::ranges::find_if(group, is_named);
            if (unnamed == group.end() || (named == group.end() && people.size() < 2)) continue;
            const Clip& other = named == group.end() ? *people.begin()->second : *named;
            unnamed->fail(fmt::format("the user is missing, though {} names one",
                                      other.file->filename().string()));
        }
    }

    /// A video for each group, without labels. They are in the order of `groups`.
    [[nodiscard]] std::vector<LabelledVideo> videos() const {
        std::vector<LabelledVideo> list;
        for (const auto& [key, group] : groups) {
            const auto& [file, unfound] = key;
            list.push_back({.name = file.empty() ? unguarded(group.front().row.cells[video_cell])
                                                 : videos_.name_of(file),
                            .file = file});
        }
        return list;
    }

    /// By the video's file or, if there is none, by its caseless name.
    std::map<std::pair<fs::path, std::string>, std::vector<Clip>> groups;

private:
    /// One file's rows, by the video as it is written.
    using ClipsByName = std::map<std::string, std::vector<Clip>>;

    /// A name whose folders are not here goes to its only namesake, unless the labels tell two
    /// videos of that name apart by their folders: cameras repeat their names.
    void add_to_groups(const ClipsByName& by_name) {
        std::map<std::string, fs::path> found;
        std::map<fs::path, std::set<std::string>> folders_written;
        for (const auto& [name, clips] : by_name) {
            const fs::path& file = found[name] = file_for(clips.front());
            const fs::path folder = as_written_path(name).parent_path();
            if (folder.empty()) continue;
            folders_written[file.empty() ? videos_.only_namesake(name) : file].insert(
                output::caseless(folder));
        }
        for (const auto& [name, clips] : by_name) {
            fs::path file = found[name];
            if (file.empty()) {
                const fs::path namesake = videos_.only_namesake(name);
                if (folders_written[namesake].size() == 1) file = namesake;
            }
            std::vector<Clip>& group =
                groups[{file, file.empty() ? output::caseless(unguarded(name)) : ""}];
            group.insert(group.end(), clips.begin(), clips.end());
        }
    }

    /// Empty if none fits the name with its folders.
    [[nodiscard]] fs::path file_for(const Clip& clip) const {
        const std::string& name = clip.row.cells[video_cell];
        std::vector<fs::path> found = videos_.find(unguarded(name), clip.file->parent_path());
        if (found.empty()) found = videos_.find(name, clip.file->parent_path());
        if (found.size() > 1) {
            clip.fail(fmt::format("'{}' could be {} or {}; write which", name,
                                  videos_.name_of(found[0]), videos_.name_of(found[1])));
        }
        return found.empty() ? fs::path() : found.front();
    }

    VideoFiles videos_;
    std::deque<NumberReader> readers_;
    std::size_t count_ = 0;
};

/// In seconds. It may go beyond the end only of a video that has lost some.
std::pair<double, double> times_of(const Clip& clip, VideoLength length) {
    const double duration = length.seconds;
    const double latest = length.whole_seconds + end_slack;
    const double start = clip.numbers->seconds(clip.row, start_cell, "start", latest);
    const double end = clip.numbers->seconds(clip.row, end_cell, "end", latest);
    const auto& cells = clip.row.cells;
    if (end <= start) {
        clip.fail(fmt::format("the end ({}) must come after the start ({})", cells[end_cell],
                              cells[start_cell]));
    }
    if (!length.has_lost && (start >= duration || end > latest)) {
        clip.fail(fmt::format("{} to {} goes beyond the end of {}, which lasts {}",
                              cells[start_cell], cells[end_cell], cells[video_cell],
                              format_time(Time::from_seconds(duration), 3)));
    }
    return {start, end};
}

/// The label frames that a row chooses: at least one, unless all of them are lost.
FrameRange frames_of(const Clip& clip, VideoLength length, std::int64_t frames) {
    const double duration = length.seconds;
    const auto [start, end] = times_of(clip, length);
    if (start >= duration) return {frames, frames};
    // To the microsecond, so that 83.1 and 1:23.1 round alike.
    const auto nearest = [&](double seconds) -> std::int64_t {
        return std::llround(Time::from_seconds(seconds).seconds() / duration * frames);
    };
    const std::int64_t first = std::min(nearest(start), frames - 1);
    return {first, std::clamp(nearest(std::min(end, duration)), first + 1, frames)};
}

Labels labels_of(const std::vector<Clip>& clips, VideoLength length) {
    // The video's own frames, divided where they are too long to time a clip by.
    constexpr double longest_frame = 0.1;
    const double parts =
        std::max(1.0, std::ceil((length.seconds / length.frames / longest_frame) - 1e-3));
    const double frames = parts * length.frames;
    std::map<std::string, std::vector<const Clip*>> people;
    for (const Clip& clip : clips) {
        people[user_of(clip)].push_back(&clip);
        if (frames * people.size() > arrays::most_values) {
            clip.fail(fmt::format("{} users are too many for a video this long", people.size()));
        }
    }
    Labels labels{.frame_seconds = length.seconds / frames,
                  .people = Matrix(people.size(), static_cast<std::size_t>(frames))};
    std::size_t person = 0;
    for (const auto& [user, own] : people) {
        const std::span<float> chosen = labels.people.row(person++);
        std::vector<FrameRange> ranges;
        for (const Clip* clip : own) {
            ranges.push_back(frames_of(*clip, length, std::ssize(chosen)));
        }
        for (const FrameRange range : joined(std::move(ranges))) {
            std::ranges::fill(chosen.subspan(range.first, range.size()), 1.F);
        }
    }
    return labels;
}

void note_lost_clips(Dataset& dataset, const fs::path& file, const std::vector<Clip>& clips,
                     VideoLength length) {
    const auto cut = std::ranges::count_if(
        clips, [&](const Clip& clip) { return times_of(clip, length).second > length.seconds; });
    if (cut == 0) return;
    dataset.damaged = true;
    dataset.warnings.push_back(
        fmt::format("{}: is damaged and ends at {}, which cuts off {} of its labelled clips",
                    file.string(), format_time(Time::from_seconds(length.seconds), 3), cut));
}

}  // namespace

std::string fault_in_clips_header(const fs::path& file) {
    if (!Sheet::fits(file, std::span(clip_columns).first(1)) || Sheet::fits(file, export_columns) ||
        is_scores_csv(file)) {
        return "";
    }
    try {
        const Sheet sheet(file, read_sheet_start(file), clip_columns);
        return "";
    } catch (const InputError& error) {
        return error.what();
    }
}

bool is_clips_csv(const fs::path& file) {
    return Sheet::fits(file, clip_columns) && !Sheet::fits(file, export_columns);
}

Dataset read_clips_csvs(std::span<const fs::path> files, const fs::path& root,
                        const RunOptions& run) {
    Clips clips(root);
    Progress progress(run, "reading labels");
    for (const fs::path& file : files) clips.add_file(file, progress);
    if (clips.groups.empty())
        throw InputError(files.front().string() + ": has a header, but no clips");
    clips.check_users();

    Dataset dataset{.layout = "labels CSV", .videos = clips.videos()};
    const VideoLengths lengths = measure_videos(dataset, run);
    std::size_t index = 0;
    for (const auto& [key, group] : clips.groups) {
        const std::optional<VideoLength>& length = lengths[index];
        LabelledVideo& video = dataset.videos[index++];
        if (!length) {
            dataset.left_out.push_back(video.name);
            continue;
        }
        video.labels = labels_of(group, *length);
        if (length->has_lost) note_lost_clips(dataset, video.file, group, *length);
    }
    // Without its length, a video's clips don't say what was left out.
    std::erase_if(dataset.videos, [](const LabelledVideo& video) { return video.file.empty(); });
    if (dataset.videos.empty()) {
        if (!dataset.errors.empty()) throw InputError(dataset.errors.front());
        const Clip& clip = clips.groups.begin()->second.front();
        clip.fail(
            fmt::format("{} is not under {}, nor is any other labelled video; put the labels "
                        "in the folder with the videos",
                        dataset.missing.front(), root.string()));
    }
    return dataset;
}

}  // namespace keyreel::datasets
