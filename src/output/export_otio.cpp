#include "output/export_edit_list.hpp"
#include "output/export_formats.hpp"
#include "output/json.hpp"

namespace keyreel::output {
namespace {

Json rational_time(std::int64_t frames, const EditList& list) {
    return {{"OTIO_SCHEMA", "RationalTime.1"},
            {"rate", static_cast<double>(list.frame_length.den) / list.frame_length.num},
            {"value", static_cast<double>(frames)}};
}

Json time_range(FrameRange frames, const EditList& list) {
    return {{"OTIO_SCHEMA", "TimeRange.1"},
            {"start_time", rational_time(frames.first, list)},
            {"duration", rational_time(frames.size(), list)}};
}

Json named(const char* schema, const std::string& name, const Json& members) {
    Json object{{"OTIO_SCHEMA", schema}, {"name", name}, {"metadata", Json::object()}};
    object.update(members);
    return object;
}

Json markers_of(const Edit& edit, const EditList& list) {
    Json markers = Json::array();
    for (const auto& [frame, name] : edit.markers) {
        markers.push_back(
            named("Marker.2", name,
                  {{"color", "BLUE"}, {"marked_range", time_range({frame, frame}, list)}}));
    }
    return markers;
}

Json track(const std::string& kind, const EditList& list) {
    Json clips = Json::array();
    for (const Edit& edit : list.edits) {
        const Reel& reel = list.reels[edit.reel];
        const Json media =
            named("ExternalReference.1", reel.name,
                  {{"target_url", reel.url}, {"available_range", time_range(reel.frames, list)}});
        // Every reader knows Clip.1; only newer ones know Clip.2.
        clips.push_back(
            named("Clip.1", reel.name,
                  {{"source_range", time_range(edit.source, list)},
                   {"media_reference", media},
                   {"markers", kind == "Video" ? markers_of(edit, list) : Json::array()}}));
    }
    return named("Track.1", kind, {{"kind", kind}, {"children", clips}});
}

}  // namespace

void write_otio(const Summary& summary, const ExportContext& context) {
    const EditList list = make_edit_list(summary, context, {});
    Json tracks = Json::array({track("Video", list)});
    if (list.audio_tracks > 0) tracks.push_back(track("Audio", list));
    const Json timeline = named("Timeline.1", list.title,
                                {{"global_start_time", rational_time(0, list)},
                                 {"tracks", named("Stack.1", "tracks", {{"children", tracks}})}});
    context.store("timeline.otio", timeline.dump(2) + '\n');
}

}  // namespace keyreel::output
