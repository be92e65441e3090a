#include "media/skim_copy.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <initializer_list>
#include <ranges>
#include <span>
#include <utility>

#include "media/skim_copy_pictures.hpp"
#include "media/skim_copy_sound.hpp"
#include "media/skim_writer.hpp"

namespace keyreel::media {
namespace {

struct Container {
    const char* name;
    const char* extension;
    bool has_edit_list;  ///< It can hide what a decoder needs before the start.
};

constexpr Container mp4{"mp4", ".mp4", true};
constexpr Container quicktime{"mov", ".mov", true};
constexpr Container webm{"webm", ".webm", false};
constexpr Container matroska{"matroska", ".mkv", false};

std::span<const std::uint8_t> display_matrix(const AVCodecParameters& parameters) {
    const AVPacketSideData* data = av_packet_side_data_get(
        parameters.coded_side_data, parameters.nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    return data == nullptr ? std::span<std::uint8_t>() : std::span(data->data, data->size);
}

/// Whether one header can describe both streams.
bool are_alike(const AVCodecParameters& a, const AVCodecParameters& b) {
    // FLAC's header also has the length and a checksum of its own file.
    const bool same_header = a.codec_id == AV_CODEC_ID_FLAC
                                 ? a.bits_per_raw_sample == b.bits_per_raw_sample
                                 : std::ranges::equal(std::span(a.extradata, a.extradata_size),
                                                      std::span(b.extradata, b.extradata_size));
    return a.codec_id == b.codec_id && same_header && a.width == b.width && a.height == b.height &&
           a.sample_rate == b.sample_rate && a.ch_layout.nb_channels == b.ch_layout.nb_channels &&
           std::ranges::equal(display_matrix(a), display_matrix(b));
}

/// The streams that the cut draws on. Refuses parts that cannot share a file.
struct Streams {
    explicit Streams(const Cut& cut) : pictures(*cut.pieces.front().part->parameters) {
        const Part* seen = nullptr;
        for (const Piece& piece : cut.pieces) {
            if (std::exchange(seen, piece.part) == piece.part) continue;
            const auto require_alike = [&](bool alike, std::string_view what) {
                if (alike) return;
                cut.refuse(piece.frames.first,
                           fmt::format("this file's {} is not coded like the earlier clips'; make "
                                       "the skim without --copy",
                                       what));
            };
            require_alike(are_alike(pictures, *seen->parameters), "video");
            const AudioPackets packets(*seen, cut.track, {});
            const AVCodecParameters* own = packets.parameters();
            if (own == nullptr || own->sample_rate <= 0) {
                has_silent_part = true;
            } else if (sound) {
                require_alike(are_alike(*sound, *own), "sound");
            } else {
                sound = copy_of(*own);
            }
        }
    }

    const AVCodecParameters& pictures;
    ParametersPtr sound;
    bool has_silent_part = false;
};

bool is_one_of(AVCodecID codec, std::initializer_list<AVCodecID> codecs) {
    return std::ranges::find(codecs, codec) != codecs.end();
}

/// The one that most players open, of those that hold the streams.
Container choose_container(const Cut& cut, const Streams& streams) {
    const auto holds_streams = [&](const Container& container) {
        const AVOutputFormat* format = av_guess_format(container.name, nullptr, nullptr);
        const auto holds = [&](const AVCodecParameters& stream) {
            return avformat_query_codec(format, stream.codec_id, FF_COMPLIANCE_UNOFFICIAL) == 1;
        };
        return holds(streams.pictures) && (!streams.sound || holds(*streams.sound));
    };
    // MP4 can hold more than these, but players don't expect it to.
    const bool usual_in_mp4 =
        is_one_of(streams.pictures.codec_id,
                  {AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_AV1}) &&
        (!streams.sound ||
         is_one_of(streams.sound->codec_id, {AV_CODEC_ID_AAC, AV_CODEC_ID_MP3, AV_CODEC_ID_AC3,
                                             AV_CODEC_ID_EAC3, AV_CODEC_ID_OPUS}));
    const bool from_mp4 = Demuxer(cut.pieces.front().part->input).is_format("mov");
    // MP4 and QuickTime have no way to pause a track.
    const bool unbroken = !streams.sound || !streams.has_silent_part;
    const std::array<std::pair<Container, bool>, 6> choices{{{mp4, unbroken && usual_in_mp4},
                                                             {quicktime, unbroken && from_mp4},
                                                             {mp4, unbroken && from_mp4},
                                                             {webm, true},
                                                             {matroska, true},
                                                             {quicktime, true}}};
    for (const auto& [container, suits] : choices) {
        if (suits && holds_streams(container)) return container;
    }
    cut.refuse(cut.pieces.front().frames.first,
               fmt::format("no common kind of file holds {} with {}; make the skim without --copy",
                           avcodec_get_name(streams.pictures.codec_id),
                           streams.sound ? avcodec_get_name(streams.sound->codec_id) : "no sound"));
}

/// Refuses the clip that holds `frame` unless `point`, where it starts or ends, is `allowed`.
void require_cut(const Cut& cut, std::int64_t frame, std::int64_t point,
                 const std::vector<std::int64_t>& allowed, std::string_view verb) {
    const auto next = std::ranges::lower_bound(allowed, point);
    if (next != allowed.end() && *next == point) return;
    const auto name = [&](std::int64_t at) {
        const Time microseconds = cut.video.index().time(at).floor_to({});
        return fmt::format("{}", microseconds.seconds());
    };
    std::string nearest = next == allowed.begin() ? "" : name(*(next - 1));
    if (next != allowed.end()) nearest += (nearest.empty() ? "" : " or ") + name(*next);
    cut.refuse(frame, fmt::format("key frames don't let it {0} at {1} s; {0} it at {2} s, or make "
                                  "the skim without --copy",
                                  verb, name(point), nearest));
}

}  // namespace

void copy_clips(const Cut& cut, const std::filesystem::path& file, Progress& progress,
                const std::stop_token& stop) {
    const Streams streams(cut);
    const Container container = choose_container(cut, streams);
    const CopyCuts cuts = copy_cuts(cut.video);
    for (const auto [first, end] : cut.pieces | std::views::transform(&Piece::frames)) {
        require_cut(cut, first, first, cuts.starts, "start");
        require_cut(cut, end - 1, end, cuts.ends, "end");
    }

    const auto sound =
        streams.sound ? copy_sound(cut, *streams.sound, container.has_edit_list, stop) : nullptr;
    const StreamFormat pictures{copy_of(streams.pictures), cut.base};
    const TimeBase frame_length = cut.video.source().rate.frame_length;
    pictures.parameters->framerate = {frame_length.den, frame_length.num};
    Muxer muxer(file, container.name, pictures, sound.get());
    copy_pictures(cut, container.has_edit_list, [&](PacketPtr packet) {
        progress.update(std::max(
            0.0, static_cast<double>(packet->dts) / static_cast<double>(cut.stamps.back())));
        muxer.write(std::move(packet));
    });
    muxer.finish();
}

std::string copy_extension(const Cut& cut) { return choose_container(cut, Streams(cut)).extension; }

}  // namespace keyreel::media
