#include "media/part.hpp"

#include <optional>
#include <span>
#include <vector>

#include "core/frame_rate.hpp"
#include "media/demuxer.hpp"
#include "media/indexer.hpp"

namespace keyreel::media {
namespace {

ParametersPtr stream_parameters(const Demuxer& demuxer, const Input& input) {
    const AVStream& stream = demuxer.video();
    ParametersPtr parameters = copy_of(*stream.codecpar);
    parameters->sample_aspect_ratio = stream.sample_aspect_ratio;
    if (const std::string cause = why_undecodable(*parameters); !cause.empty()) input.fail(cause);
    return parameters;
}

/// Containers keep the start timecode on the video, on a track of its own, or on the file.
std::optional<std::string> find_timecode(const Demuxer& demuxer) {
    const AVFormatContext& format = demuxer.format();
    std::vector<const AVDictionary*> places{demuxer.video().metadata, format.metadata};
    for (const AVStream* stream : std::span(format.streams, format.nb_streams)) {
        places.push_back(stream->metadata);
    }
    for (const AVDictionary* place : places) {
        if (const auto* entry = av_dict_get(place, "timecode", nullptr, 0)) return entry->value;
    }
    return std::nullopt;
}

Source describe(const Demuxer& demuxer, const Input& input, const VideoIndex& index) {
    const AVRational stated = demuxer.video().avg_frame_rate;
    Source source{.path = input.name(),
                  .duration = index.duration(),
                  .frames = index.frame_count(),
                  .codec = avcodec_get_name(demuxer.video().codecpar->codec_id),
                  .fingerprint = input.fingerprint(),
                  .rate = measure_rate(index, stated.den > 0 ? av_q2d(stated) : 0),
                  .timecode = find_timecode(demuxer),
                  .audio_tracks = static_cast<int>(demuxer.audio_streams().size())};
    const auto* created = av_dict_get(demuxer.format().metadata, "creation_time", nullptr, 0);
    // FFmpeg writes ISO 8601. A clock that was never set gives the start of 1970.
    if (created != nullptr && std::string_view(created->value) >= "1971") {
        source.recorded_at = created->value;
    }
    return source;
}

}  // namespace

Part::Part(const std::string& name, const RunOptions& run) : input(name, run) {
    Demuxer demuxer(input);
    parameters = stream_parameters(demuxer, input);
    index = read_index(demuxer, input, run);
    if (index.frame_count() == 1 && is_image_format(*demuxer.format().iformat))
        input.fail(only_a_still);
    source = describe(demuxer, input, index);
}

}  // namespace keyreel::media
