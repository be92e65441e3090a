#include "media/indexer.hpp"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "core/progress.hpp"
#include "media/packet_inspector.hpp"
#include "media/timeline.hpp"

namespace keyreel::media {
namespace {

static_assert(PacketRecord::no_stamp == AV_NOPTS_VALUE);

/// A frame's length in ticks by the header's rate, for streams without timestamps.
std::int64_t nominal_step(const Demuxer& demuxer) {
    AVStream& stream = demuxer.video();
    AVRational rate = stream.codecpar->framerate;
    if (rate.num <= 0) rate = av_guess_frame_rate(&demuxer.format(), &stream, nullptr);
    if (rate.num <= 0 || rate.den <= 0) rate = {.num = 25, .den = 1};
    return std::clamp<std::int64_t>(av_rescale_q(1, av_inv_q(rate), stream.time_base), 1,
                                    INT32_MAX);
}

/// How long the header says that the video is, in its ticks; 0 if it doesn't say.
std::int64_t declared_length(const Demuxer& demuxer) {
    const AVFormatContext& format = demuxer.format();
    const AVStream& stream = demuxer.video();
    // AVI counts ticks as frames, and FFmpeg scales its duration to the bytes that are left.
    if (demuxer.is_format("avi")) return stream.nb_frames;
    if (format.duration_estimation_method != AVFMT_DURATION_FROM_STREAM &&
        !demuxer.is_format("mov") && !demuxer.is_format("matroska")) {
        return 0;
    }
    if (stream.duration > 0) return stream.duration;
    if (format.duration <= 0) return 0;
    return av_rescale_q(format.duration, av_get_time_base_q(), stream.time_base);
}

/// Whether the container's own table lists video past the end of the file.
bool table_overruns(const Demuxer& demuxer, std::int64_t file_size) {
    const int entries = avformat_index_get_entries_count(&demuxer.video());
    if (entries == 0 || !demuxer.is_format("mov")) return false;
    const AVIndexEntry* last = avformat_index_get_entry(&demuxer.video(), entries - 1);
    return last->pos + last->size > file_size;
}

/// The file broke off. That lost video, unless all that the header promises is there.
void note_lost_end(const Demuxer& demuxer, bool surely_lost, VideoIndex& index) {
    const std::int64_t declared = declared_length(demuxer);
    const std::int64_t end = index.duration().ticks;
    const std::int64_t slack = 3 * end / index.frame_count();
    if (surely_lost || declared == 0 || declared > end + slack) {
        index.lost.push_back({index.duration(), {std::max(declared, end), index.base}});
    }
}

}  // namespace

VideoIndex read_index(Demuxer& demuxer, const Input& input, const RunOptions& run) {
    const AVStream& stream = demuxer.video();
    // Elsewhere the cut of a truncated file may fall in the sound, and be seen only there.
    if (demuxer.is_format("mov")) demuxer.keep_only(stream.index);

    PacketInspector inspector(*stream.codecpar);
    Progress progress(run, "reading");
    std::vector<PacketRecord> records;
    bool broken = false;  // Since the last video packet.
    bool last_is_partial = false;
    for (const PacketPtr packet = make_packet(); demuxer.read(*packet);) {
        broken |= demuxer.met_damage();
        last_is_partial = (packet->flags & AV_PKT_FLAG_CORRUPT) != 0;
        if (packet->stream_index != stream.index) continue;
        if (records.size() == std::numeric_limits<std::int32_t>::max()) {
            input.fail("more than two billion frames");
        }
        records.push_back(inspector.inspect(*packet));
        records.back().after_gap = std::exchange(broken, false);
        if (records.size() % 256 == 1) progress.update(demuxer.share_read());
    }
    broken |= demuxer.met_damage() || last_is_partial;
    inspector.settle_layers(records);

    auto index = build_timeline(records, {stream.time_base.num, stream.time_base.den},
                                nominal_step(demuxer));
    if (!index) input.fail("its video stream has no frames");
    const bool overruns = table_overruns(demuxer, input.size());
    if (broken || overruns) note_lost_end(demuxer, overruns, *index);
    return std::move(*index);
}

}  // namespace keyreel::media
