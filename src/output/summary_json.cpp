#include "output/summary_json.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

#include "keyreel/analysis.hpp"
#include "keyreel/error.hpp"
#include "keyreel/output.hpp"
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

Json write_source(const Source& source) {
    Json json;
    put_path(json, "path", source.path);
    json["duration"] = to_json(source.duration);
    json["width"] = source.width;
    json["height"] = source.height;
    json["frames"] = source.frames;
    json["codec"] = write_text(source.codec);
    json["fingerprint"] = source.fingerprint;
    if (source.recorded_at) json["recorded_at"] = write_text(*source.recorded_at);
    return json;
}

Json write_keyframe(const Keyframe& keyframe) {
    Json json{{"time", to_json(keyframe.time)},
              {"frame", keyframe.frame},
              {"score", std::round(keyframe.score * 1e4) / 1e4}};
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

Json write_list(const auto& items, const auto& write) {
    Json list = Json::array();
    for (const auto& item : items) list.push_back(write(item));
    return list;
}

/// A value that knows where it stands in its document, so that an error can name it.
class Entry {
public:
    Entry(const Json& value, const std::string& file, std::string place)
        : value_(value), file_(file), place_(std::move(place)) {}

    [[noreturn]] void fail(std::string_view rule) const {
        throw InputError(
            std::format("{}: {} {}", file_, place_.empty() ? "the summary" : place_, rule));
    }

    void require(bool condition, std::string_view rule) const {
        if (!condition) fail(rule);
    }

    [[nodiscard]] const Json& json() const { return value_; }

    [[nodiscard]] bool has(const char* key) const { return value_.contains(key); }

    Entry operator[](const char* key) const {
        require(value_.is_object(), "must be an object");
        if (!has(key)) fail(std::format("lacks \"{}\"", key));
        return {value_[key], file_, place_.empty() ? key : place_ + "." + key};
    }

    [[nodiscard]] std::string text() const {
        require(value_.is_string(), "must be text");
        return value_;
    }

    [[nodiscard]] double number(double most) const {
        if (value_.is_number() && value_ >= 0 && value_ <= most) return value_;
        fail(std::format("must be a number from 0 to {:.0f}", most));
    }

    [[nodiscard]] std::int64_t whole(double most = 1e15) const {
        const double value = number(most);
        require(value == std::floor(value), "must be a whole number");
        return static_cast<std::int64_t>(value);
    }

    [[nodiscard]] Time time() const { return Time::from_seconds(number(1e12)); }

    template <typename Read>
    [[nodiscard]] auto list(Read read) const {
        require(value_.is_array(), "must be a list");
        std::vector<std::invoke_result_t<Read, Entry>> items;
        for (const Json& item : value_) {
            const Entry entry(item, file_, std::format("{}[{}]", place_, items.size()));
            items.push_back(std::invoke(read, entry));
        }
        return items;
    }

private:
    const Json& value_;
    const std::string& file_;
    std::string place_;
};

TimeRange read_range(const Entry& entry) { return {entry["start"].time(), entry["end"].time()}; }

FrameRange read_frames(const Entry& entry) {
    return {entry["start_frame"].whole(), entry["end_frame"].whole()};
}

Source read_source(const Entry& entry) {
    Source source{.path = entry["path"].text(),
                  .duration = entry["duration"].time(),
                  .width = static_cast<int>(entry["width"].whole(1e9)),
                  .height = static_cast<int>(entry["height"].whole(1e9)),
                  .frames = entry["frames"].whole()};
    if (entry.has("path_bytes") && !entry["path_bytes"].text().empty()) {
        source.path = get_path(entry.json(), "path");
    }
    if (entry.has("codec")) source.codec = entry["codec"].text();
    if (entry.has("fingerprint")) source.fingerprint = entry["fingerprint"].text();
    if (entry.has("recorded_at")) source.recorded_at = entry["recorded_at"].text();
    return source;
}

Keyframe read_keyframe(const Entry& entry) {
    return {.time = entry["time"].time(),
            .frame = entry["frame"].whole(),
            .score = entry.has("score") ? entry["score"].number(1) : 0,
            .image = entry.has("image") ? entry["image"].text() : ""};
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

}  // namespace

Json to_json(Time time) { return time.floor_to({}).seconds(); }

Json to_json(const Summary& summary) {
    Json json{{"schema", schema_version},
              {"source", write_source(summary.source)},
              {"method", summary.method}};
    if (summary.keyframes) json["keyframes"] = write_list(*summary.keyframes, write_keyframe);
    if (summary.shots) json["shots"] = write_list(*summary.shots, write_shot);
    json["decoded_frames"] = summary.decoded_frames;
    json["lost"] = write_list(summary.lost, write_range);
    json["warnings"] = write_list(summary.warnings, write_text);
    return json;
}

Summary summary_from_json(const Json& document, const std::string& name) {
    const Entry root(document, name, "");
    root["schema"].require(root["schema"].json() == schema_version,
                           std::format("must be {} for this version of keyreel", schema_version));
    Summary summary{.source = read_source(root["source"])};
    if (root.has("method")) summary.method = root["method"].text();
    if (root.has("keyframes")) {
        const Entry keyframes = root["keyframes"];
        keyframes.require(keyframes.json().size() <= max_keyframes,
                          std::format("is over the limit of {}", max_keyframes));
        summary.keyframes = keyframes.list(read_keyframe);
    }
    if (root.has("shots")) summary.shots = root["shots"].list(read_shot);
    if (root.has("decoded_frames")) summary.decoded_frames = root["decoded_frames"].whole();
    if (root.has("lost")) summary.lost = root["lost"].list(read_range);
    if (root.has("warnings")) summary.warnings = root["warnings"].list(&Entry::text);
    return summary;
}

}  // namespace output
}  // namespace keyreel
