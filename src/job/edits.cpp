#include "job/edits.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <vector>

#include "job/pictures.hpp"
#include "output/entry.hpp"
#include "output/summary_json.hpp"

namespace keyreel::job {
namespace {

namespace fs = std::filesystem;
using output::Entry;
using output::Json;
using output::to_json;

std::vector<Entry> file_names(const Entry& root) {
    std::vector<Entry> names;
    const auto add = [&](const Entry& object, const std::string& key) {
        if (object.has(key) && !object[key].text().empty()) names.push_back(object[key]);
    };
    if (root.has("keyframes")) {
        for (const Entry& keyframe : root["keyframes"].items()) add(keyframe, "image");
    }
    if (root.has("events")) {
        for (const Entry& event : root["events"].items()) {
            if (event.has("keyframe")) add(event["keyframe"], "image");
        }
    }
    for (const Gallery& gallery : galleries) {
        if (!root.has(gallery.pages_key)) continue;
        for (const Entry& page : root[gallery.pages_key].items()) names.push_back(page);
    }
    if (root.has("skim")) add(root["skim"], "file");
    add(root, "report");
    return names;
}

bool leads_out(const fs::path& relative) { return relative.empty() || *relative.begin() == ".."; }

/// An entry of a list, and the frames that it stands for.
struct Placed {
    const Entry* entry;
    FrameRange frames;
};

/// Players, and keyreel's own tables, show times to a millisecond, so a typed one may be that far
/// off.
Time a_millisecond_after(Time time) { return {time.floor_to({}).ticks + 1000, {}}; }

[[noreturn]] void fail_past_end(const Entry& time, const VideoIndex& index) {
    time.fail(fmt::format("is {}, past the end of the video at {} s ({})", time.json().dump(),
                          to_json(index.duration()).dump(), format_time(index.duration(), 3)));
}

/// The frame on screen at the key frame's time, which may have been rounded down.
FrameRange frame_shown(const Entry& keyframe, const VideoIndex& index) {
    const Time time = keyframe["time"].time();
    if (time >= index.duration().floor_to({})) fail_past_end(keyframe["time"], index);
    const std::int64_t next = index.first_frame_from(time);
    const bool means_next =
        next < index.frame_count() && index.time(next) < a_millisecond_after(time);
    const std::int64_t frame = means_next ? next : next - 1;
    return {frame, frame + 1};
}

FrameRange frames_within(const Entry& range, const VideoIndex& index) {
    const Time start = range["start"].time();
    const Time end = range["end"].time();
    if (end <= start) {
        range.fail(fmt::format("must end after it starts, but runs from {} to {}",
                               range["start"].json().dump(), range["end"].json().dump()));
    }
    if (start >= index.duration()) fail_past_end(range["start"], index);
    if (end > a_millisecond_after(index.duration())) fail_past_end(range["end"], index);
    const FrameRange frames{index.first_frame_from(start), index.first_frame_from(end)};
    range.require(!frames.empty(), "is so short that no frame starts within it");
    return frames;
}

enum class Gaps : std::uint8_t { allowed, refused };

/// `list` in time order. `locate` gives an entry's frames, which no other may share, and
/// `complete` writes them into its copy.
Json settled(const Entry& list, const VideoIndex& index, std::string_view clash, const auto& locate,
             const auto& complete, Gaps gaps = Gaps::allowed) {
    const std::vector<Entry> entries = list.items();
    std::vector<Placed> placed;
    placed.reserve(entries.size());
    for (const Entry& entry : entries) placed.push_back({&entry, locate(entry, index)});
    std::ranges::stable_sort(placed, {}, [](const Placed& item) { return item.frames.first; });

    Json ordered = Json::array();
    for (const Placed* previous = nullptr; const Placed& item : placed) {
        if (previous != nullptr && item.frames.first < previous->frames.end) {
            item.entry->fail(fmt::format("{} {} at {}", clash, previous->entry->place(),
                                         format_time(index.time(item.frames.first), 3)));
        }
        if (gaps == Gaps::refused && previous != nullptr &&
            item.frames.first > previous->frames.end) {
            item.entry->fail(fmt::format("leaves a gap after {}, which ends at {}",
                                         previous->entry->place(),
                                         format_time(index.time(previous->frames.end), 3)));
        }
        complete(ordered.emplace_back(item.entry->json()), item.frames);
        previous = &item;
    }
    return ordered;
}

void set_times(Json& range, FrameRange frames, const VideoIndex& index) {
    range["start"] = to_json(index.time(frames.first));
    range["end"] = to_json(index.time(frames.end));
}

void set_times_and_frames(Json& range, FrameRange frames, const VideoIndex& index) {
    set_times(range, frames, index);
    range["start_frame"] = frames.first;
    range["end_frame"] = frames.end;
}

void set_keyframe(Json& keyframe, std::int64_t frame, const VideoIndex& index) {
    if (keyframe["frame"] != frame) keyframe.erase("image");  // Of another frame.
    if (keyframe.contains("score") && keyframe["score"].is_null()) keyframe.erase("score");
    keyframe["time"] = to_json(index.time(frame));
    keyframe["frame"] = frame;
}

/// An event that holds no key frame of its own gets its middle frame.
Json settled_events(const Entry& events, const std::string& name, const VideoIndex& index) {
    const auto locate = [](const Entry& event, const VideoIndex& in) {
        if (event.has("keyframe")) std::ignore = frame_shown(event["keyframe"], in);
        return frames_within(event, in);
    };
    const auto complete = [&](Json& event, FrameRange frames) {
        set_times_and_frames(event, frames, index);
        Json& keyframe = event["keyframe"];
        std::int64_t frame = keyframe.is_null() ? -1 : frame_shown({keyframe, name}, index).first;
        if (!frames.contains(frame)) {
            keyframe = Json::object();
            frame = frames.first + (frames.size() / 2);
        }
        set_keyframe(keyframe, frame, index);
    };
    return settled(events, index, "overlaps", locate, complete);
}

/// Whether it is what a skim of events comes to when there are none.
bool is_skim_of_nothing(const Entry& root) {
    const auto keep = "/runs/skim/options/keep"_json_pointer;
    return root.json().contains(keep) && root.json()[keep] == "events" && !root["skim"].has("file");
}

}  // namespace

void check_file_names(const Json& summary, const std::string& name, const fs::path& folder) {
    const fs::path home = fs::canonical(folder);
    for (const Entry& entry : file_names(Entry(summary, name))) {
        const fs::path file = fs::path(entry.text()).lexically_normal();
        const auto refuse = [&](std::string_view cause) {
            entry.fail(fmt::format("is {}, which {}", entry.json().dump(), cause));
        };
        if (file.is_absolute() || leads_out(file)) {
            refuse("leaves the summary's folder; give a name within it");
        }
        if (!file.has_filename() || file == "." || file.native().find('\0') != std::string::npos) {
            refuse("is not a file's name");
        }
        std::error_code error;
        const fs::path target = fs::weakly_canonical(home / file, error);
        if (error) refuse("cannot be used: " + error.message());
        if (leads_out(target.lexically_relative(home))) {
            refuse("leaves the summary's folder through a link");
        }
    }
}

void settle_times(Json& summary, const std::string& name, const VideoIndex& index) {
    const Entry root(summary, name);
    if (root.has("keyframes")) {
        const auto complete = [&](Json& keyframe, FrameRange frames) {
            set_keyframe(keyframe, frames.first, index);
        };
        summary["keyframes"] =
            settled(root["keyframes"], index, "is the same frame as", frame_shown, complete);
    }
    if (root.has("shots")) {
        const auto complete = [&](Json& shot, FrameRange frames) {
            set_times_and_frames(shot, frames, index);
        };
        summary["shots"] =
            settled(root["shots"], index, "overlaps", frames_within, complete, Gaps::refused);
    }
    if (root.has("events")) summary["events"] = settled_events(root["events"], name, index);
    if (root.has("skim")) {
        const Entry clips = root["skim"]["clips"];
        clips.require(!clips.json().empty() || is_skim_of_nothing(root),
                      "is empty; add a clip, or remove \"skim\"");
        Time duration{0, index.base};
        const auto complete = [&](Json& clip, FrameRange frames) {
            set_times(clip, frames, index);
            duration.ticks += index.frame_ticks[frames.end] - index.frame_ticks[frames.first];
        };
        summary["skim"]["clips"] = settled(clips, index, "overlaps", frames_within, complete);
        summary["skim"]["duration"] = to_json(duration);
    }
}

}  // namespace keyreel::job
