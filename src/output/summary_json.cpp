#include "output/summary_json.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>

#include "keyreel/analysis.hpp"
#include "keyreel/error.hpp"
#include "keyreel/output.hpp"
#include "output/entry.hpp"
#include "output/text.hpp"

namespace keyreel {
namespace {

constexpr std::array<std::string_view, 3> transition_names{"cut", "fade", "dissolve"};

}  // namespace

std::string_view to_string(Transition transition) {
    return transition_names.at(static_cast<std::size_t>(transition));
}

Summary read_summary(const std::filesystem::path& file) {
    return output::summary_from_json(output::read_json(file), file.string());
}

namespace output {
namespace {

/// Metadata and messages can quote bytes that JSON cannot hold.
Json write_text(const std::string& text) { return is_utf8(text) ? text : printable(text); }

Json write_range(TimeRange range) {
    return {{"start", to_json(range.start)}, {"end", to_json(range.end)}};
}

Json write_frames(FrameRange range) {
    return {{"start_frame", range.first}, {"end_frame", range.end}};
}

Json write_score(double score) { return std::round(score * 1e4) / 1e4; }

Json write_list(const auto& items, const auto& write) {
    Json list = Json::array();
    for (const auto& item : items) list.push_back(write(item));
    return list;
}

Json write_part(const SourcePart& part) {
    Json json;
    put_path(json, "path", part.path);
    json["fingerprint"] = part.fingerprint;
    json.update(write_range(part.time));
    json.update(write_frames(part.frames));
    if (part.timecode) json["timecode"] = write_text(*part.timecode);
    return json;
}

Json write_source(const Source& source) {
    Json json;
    put_path(json, "path", source.path);
    json["duration"] = to_json(source.duration);
    json["width"] = source.width;
    json["height"] = source.height;
    json["frames"] = source.frames;
    const TimeBase frame_length = source.rate.frame_length;
    json["frame_rate"] = fmt::format("{}/{}", frame_length.den, frame_length.num);
    json["variable_rate"] = source.rate.variable;
    json["codec"] = write_text(source.codec);
    json["audio_tracks"] = source.audio_tracks;
    json["fingerprint"] = source.fingerprint;
    if (source.timecode) json["timecode"] = write_text(*source.timecode);
    if (source.recorded_at) json["recorded_at"] = write_text(*source.recorded_at);
    if (!source.parts.empty()) json["parts"] = write_list(source.parts, write_part);
    return json;
}

Json write_keyframe(const Keyframe& keyframe) {
    Json json{{"time", to_json(keyframe.time)},
              {"frame", keyframe.frame},
              {"score", write_score(keyframe.score)}};
    if (!keyframe.image.empty()) json["image"] = keyframe.image;
    return json;
}

Json write_shot(const Shot& shot) {
    Json json = write_range(shot.time);
    json.update(write_frames(shot.frames));
    json["transition"] = to_string(shot.transition);
    if (shot.blend) json["blend"] = write_frames(*shot.blend);
    return json;
}

Json write_event(const Event& event) {
    Json json = write_range(event.time);
    json.update(write_frames(event.frames));
    json["keyframe"] = write_keyframe(event.keyframe);
    return json;
}

Json write_skim(const Skim& skim) {
    Json json;
    if (!skim.file.empty()) json["file"] = skim.file;
    json["duration"] = to_json(skim.duration);
    json["copy"] = skim.copy;
    if (skim.audio_track) json["audio_track"] = *skim.audio_track;
    json["clips"] = write_list(skim.clips, write_range);
    return json;
}

Json write_importance(const Importance& importance) {
    return {{"step", importance.step}, {"scores", write_list(importance.scores, write_score)}};
}

TimeRange read_range(const Entry& entry) { return {entry["start"].time(), entry["end"].time()}; }

FrameRange read_frames(const Entry& entry) {
    return {entry["start_frame"].whole(), entry["end_frame"].whole()};
}

int read_int(const Entry& entry) { return static_cast<int>(entry.whole(1e9)); }

std::optional<std::string> text_if_any(const Entry& entry, const std::string& key) {
    return entry.has(key) ? std::optional(entry[key].text()) : std::nullopt;
}

std::string read_path(const Entry& entry) {
    std::string shown = entry["path"].text();
    return text_if_any(entry, "path_bytes") ? get_path(entry.json(), "path") : shown;
}

TimeBase read_frame_length(const Entry& rate) {
    std::istringstream text(rate.text());
    TimeBase length;
    char slash = 0;
    text >> length.den >> slash >> length.num;
    rate.require(text && text.eof() && slash == '/' && length.num > 0 && length.den > 0,
                 R"(must be a fraction such as "25/1" or "24000/1001")");
    return length;
}

SourcePart read_part(const Entry& entry) {
    return {.path = read_path(entry),
            .fingerprint = text_if_any(entry, "fingerprint").value_or(""),
            .time = read_range(entry),
            .frames = read_frames(entry),
            .timecode = text_if_any(entry, "timecode")};
}

Source read_source(const Entry& entry) {
    Source source{.path = read_path(entry),
                  .duration = entry["duration"].time(),
                  .width = read_int(entry["width"]),
                  .height = read_int(entry["height"]),
                  .frames = entry["frames"].whole(),
                  .codec = text_if_any(entry, "codec").value_or(""),
                  .fingerprint = text_if_any(entry, "fingerprint").value_or(""),
                  .recorded_at = text_if_any(entry, "recorded_at"),
                  .timecode = text_if_any(entry, "timecode")};
    if (entry.has("frame_rate")) source.rate.frame_length = read_frame_length(entry["frame_rate"]);
    if (entry.has("variable_rate")) source.rate.variable = entry["variable_rate"].flag();
    if (entry.has("audio_tracks")) source.audio_tracks = read_int(entry["audio_tracks"]);
    if (entry.has("parts")) source.parts = entry["parts"].list(read_part);
    return source;
}

double read_score(const Entry& entry) { return entry.number(1); }

Keyframe read_keyframe(const Entry& entry) {
    return {.time = entry["time"].time(),
            .frame = entry.has("frame") ? entry["frame"].whole() : -1,
            .score = entry.has("score") ? read_score(entry["score"]) : 0,
            .image = text_if_any(entry, "image").value_or("")};
}

Shot read_shot(const Entry& entry) {
    const Entry transition = entry["transition"];
    const auto* name = std::ranges::find(transition_names, transition.text());
    transition.require(name != transition_names.end(), "must be cut, fade or dissolve");
    Shot shot{.time = read_range(entry),
              .frames = read_frames(entry),
              .transition = static_cast<Transition>(name - transition_names.begin())};
    if (entry.has("blend")) shot.blend = read_frames(entry["blend"]);
    return shot;
}

/// One that was typed may have only its times.
Event read_event(const Entry& entry) {
    Event event{.time = read_range(entry), .keyframe = {.frame = -1}};
    if (entry.has("start_frame") && entry.has("end_frame")) event.frames = read_frames(entry);
    if (entry.has("keyframe")) event.keyframe = read_keyframe(entry["keyframe"]);
    return event;
}

/// A list of key frames, events or clips.
Entry within_limit(const Entry& list) {
    list.require(list.json().size() <= max_keyframes,
                 fmt::format("is over the limit of {}", max_keyframes));
    return list;
}

Skim read_skim(const Entry& entry) {
    Skim skim{.clips = within_limit(entry["clips"]).list(read_range),
              .copy = entry.has("copy") && entry["copy"].flag(),
              .file = text_if_any(entry, "file").value_or("")};
    if (entry.has("audio_track")) skim.audio_track = read_int(entry["audio_track"]);
    if (entry.has("duration")) skim.duration = entry["duration"].time();
    return skim;
}

Importance read_importance(const Entry& entry) {
    const double step = entry["step"].number(1e9);
    entry["step"].require(step > 0, "must be over 0");
    return {.step = step, .scores = entry["scores"].list(read_score)};
}

}  // namespace

Json to_json(Time time) { return time.floor_to({}).seconds(); }

Json to_json(const Summary& summary) {
    Json json{{"schema", schema_version},
              {"source", write_source(summary.source)},
              {"method", summary.method}};
    if (summary.keyframes) json["keyframes"] = write_list(*summary.keyframes, write_keyframe);
    if (summary.shots) json["shots"] = write_list(*summary.shots, write_shot);
    if (summary.events) json["events"] = write_list(*summary.events, write_event);
    if (summary.skim) json["skim"] = write_skim(*summary.skim);
    if (summary.importance) json["importance"] = write_importance(*summary.importance);
    json["decoded_frames"] = summary.decoded_frames;
    json["lost"] = write_list(summary.lost, write_range);
    json["warnings"] = write_list(summary.warnings, write_text);
    return json;
}

Summary summary_from_json(const Json& document, const std::string& name) {
    const Entry root(document, name);
    root["schema"].require(root["schema"].whole() == schema_version,
                           fmt::format("must be {} for this version of keyreel", schema_version));
    Summary summary{.source = read_source(root["source"])};
    if (root.has("method")) summary.method = root["method"].text();
    if (root.has("keyframes")) {
        summary.keyframes = within_limit(root["keyframes"]).list(read_keyframe);
    }
    if (root.has("shots")) summary.shots = root["shots"].list(read_shot);
    if (root.has("events")) summary.events = within_limit(root["events"]).list(read_event);
    if (root.has("skim")) summary.skim = read_skim(root["skim"]);
    if (root.has("importance")) summary.importance = read_importance(root["importance"]);
    if (root.has("decoded_frames")) summary.decoded_frames = root["decoded_frames"].whole();
    if (root.has("lost")) summary.lost = root["lost"].list(read_range);
    if (root.has("warnings")) summary.warnings = root["warnings"].list(&Entry::text);
    return summary;
}

}  // namespace output
}  // namespace keyreel
