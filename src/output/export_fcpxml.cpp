#include <array>
#include <pugixml.hpp>
#include <sstream>

#include "output/export_edit_list.hpp"
#include "output/export_formats.hpp"

namespace keyreel::output {
namespace {

/// The last version whose assets name their file in `src`, where OpenTimelineIO looks for it.
constexpr const char* fcpxml_version = "1.8";

/// Final Cut Pro has no projects at other rates.
constexpr auto project_rates = std::to_array<TimeBase>({{1001, 24000},
                                                        {1, 24},
                                                        {1, 25},
                                                        {1001, 30000},
                                                        {1, 30},
                                                        {1, 50},
                                                        {1001, 60000},
                                                        {1, 60},
                                                        {1, 90},
                                                        {1, 100},
                                                        {1001, 120000},
                                                        {1, 120}});

using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

void set(pugi::xml_node node, Attributes attributes) {
    for (const auto& [name, value] : attributes) node.append_attribute(name) = value.c_str();
}

pugi::xml_node add(pugi::xml_node parent, const char* name, Attributes attributes = {}) {
    const pugi::xml_node child = parent.append_child(name);
    set(child, attributes);
    return child;
}

/// As an exact fraction.
std::string seconds(std::int64_t frames, TimeBase frame_length) {
    return std::to_string(frames * frame_length.num) + '/' + std::to_string(frame_length.den) + 's';
}

std::string asset_id(std::size_t reel) { return "asset" + std::to_string(reel + 1); }

std::string timecode_format(const Reel& reel, const EditList& list) {
    return clock_of(reel, list).drops_frames() ? "DF" : "NDF";
}

/// The id of the format at that rate, which is added if it is new.
std::string format_id(pugi::xml_node resources, TimeBase frame_length, const Source& source) {
    std::string id =
        "format" + std::to_string(frame_length.den) + '_' + std::to_string(frame_length.num);
    if (!resources.find_child_by_attribute("id", id.c_str())) {
        add(resources, "format",
            {{"id", id},
             {"frameDuration", seconds(1, frame_length)},
             {"width", std::to_string(source.width)},
             {"height", std::to_string(source.height)}});
    }
    return id;
}

void add_assets(pugi::xml_node resources, const EditList& list, const Source& source) {
    for (std::size_t number = 0; number < list.reels.size(); ++number) {
        const Reel& reel = list.reels[number];
        const pugi::xml_node asset =
            add(resources, "asset",
                {{"id", asset_id(number)},
                 {"name", reel.name},
                 {"src", reel.url},
                 {"start", seconds(reel.frames.first, list.frame_length)},
                 {"duration", seconds(reel.frames.size(), list.frame_length)},
                 {"hasVideo", "1"},
                 {"format", format_id(resources, reel.frame_length, source)}});
        if (list.audio_tracks > 0) {
            set(asset, {{"hasAudio", "1"}, {"audioSources", std::to_string(list.audio_tracks)}});
        }
    }
}

void add_clips(pugi::xml_node spine, const EditList& list) {
    const auto time = [&](std::int64_t frames) { return seconds(frames, list.frame_length); };
    for (const Edit& edit : list.edits) {
        const Reel& reel = list.reels[edit.reel];
        const pugi::xml_node clip = add(spine, "asset-clip",
                                        {{"ref", asset_id(edit.reel)},
                                         {"name", reel.name},
                                         {"offset", time(edit.record.first)},
                                         {"start", time(edit.source.first)},
                                         {"duration", time(edit.source.size())},
                                         {"tcFormat", timecode_format(reel, list)}});
        for (const auto& [frame, name] : edit.markers) {
            add(clip, "marker", {{"start", time(frame)}, {"duration", time(1)}, {"value", name}});
        }
    }
}

}  // namespace

void write_fcpxml(const Summary& summary, const ExportContext& context) {
    const EditList list = make_edit_list(summary, context, project_rates);
    pugi::xml_document document;
    set(document.append_child(pugi::node_declaration), {{"version", "1.0"}, {"encoding", "UTF-8"}});
    document.append_child(pugi::node_doctype).set_value("fcpxml");
    const pugi::xml_node root = add(document, "fcpxml", {{"version", fcpxml_version}});
    const pugi::xml_node resources = add(root, "resources");
    const pugi::xml_node event = add(add(root, "library"), "event", {{"name", "keyreel"}});
    const pugi::xml_node sequence =
        add(add(event, "project", {{"name", list.title}}), "sequence",
            {{"format", format_id(resources, list.frame_length, summary.source)},
             {"duration", seconds(list.edits.back().record.end, list.frame_length)},
             {"tcStart", "0s"},
             {"tcFormat", timecode_format(list.reels.front(), list)}});
    add_assets(resources, list, summary.source);
    add_clips(add(sequence, "spine"), list);

    std::ostringstream text;
    document.save(text, "  ");
    context.store("timeline.fcpxml", text.view());
}

}  // namespace keyreel::output
