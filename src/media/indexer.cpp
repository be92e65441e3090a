#include "media/indexer.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "core/progress.hpp"
#include "media/packet_inspector.hpp"
#include "media/packet_reader.hpp"
#include "media/timeline.hpp"

extern "C" {
#include <libavutil/intreadwrite.h>
#include <libavutil/parseutils.h>
}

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
    // Matroska's own duration is that of the longest track.
    std::int64_t microseconds = 0;
    const auto* tag = av_dict_get(stream.metadata, "DURATION", nullptr, 0);
    if (tag != nullptr && av_parse_time(&microseconds, tag->value, 1) >= 0) {
        return av_rescale_q(microseconds, av_get_time_base_q(), stream.time_base);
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

/// Whether an AVI file is shorter than its first bytes say. A streamed one says nothing there.
bool avi_is_cut_short(const Demuxer& demuxer, const Input& input) {
    std::array<std::uint8_t, 8> header{};
    if (!demuxer.is_format("avi") || input.read(0, header) != std::ssize(header)) return false;
    const std::uint32_t length = AV_RL32(&header[4]);
    return length != UINT32_MAX && length > input.size();
}

/// AVI has no timestamps: FFmpeg counts the packets that it finds, so after a hole all times come
/// early. The file's table has the true ones.
void retime_by_avi_table(const Demuxer& demuxer, std::span<PacketRecord> records) {
    AVStream* stream = &demuxer.video();
    const int count = demuxer.is_format("avi") ? avformat_index_get_entries_count(stream) : 0;
    constexpr int chunk_header = 8;
    std::int64_t shift = 0;
    for (int next = 0; PacketRecord& record : records) {
        for (; next < count; ++next) {
            const AVIndexEntry* entry = avformat_index_get_entry(stream, next);
            if (entry->pos + chunk_header > record.offset) break;
            if (entry->pos + chunk_header < record.offset || record.dts == AV_NOPTS_VALUE) continue;
            record.after_gap |= entry->timestamp - record.dts > shift;
            shift = std::max(shift, entry->timestamp - record.dts);
        }
        if (record.pts != AV_NOPTS_VALUE) record.pts += shift;
        if (record.dts != AV_NOPTS_VALUE) record.dts += shift;
    }
}

/// Drops a timestamp that is over a minute from the one before and from all that follow soon,
/// while those carry on. It would add hours to the video.
void drop_stray_stamps(std::span<PacketRecord> records, AVRational base) {
    const auto minute = static_cast<double>(av_rescale_q(60, {.num = 1, .den = 1}, base));
    const auto are_near = [&](const PacketRecord& a, const PacketRecord& b) {
        return std::abs(static_cast<double>(a.stamp()) - static_cast<double>(b.stamp())) < minute;
    };
    for (std::size_t i = 1; i + (reorder_reach / 2) < records.size(); ++i) {
        PacketRecord& record = records[i];
        const auto is_near = [&](const PacketRecord& other) { return are_near(record, other); };
        if (!is_near(records[i - 1]) &&
            are_near(records[i - 1], records[i + (reorder_reach / 2)]) &&
            std::ranges::none_of(records.subspan(i + 1, reorder_reach / 2), is_near)) {
            record.pts = record.dts = PacketRecord::no_stamp;
        }
    }
}

/// A file that was damaged before its first frame lost video there if that frame comes late.
bool lost_its_start(std::span<const PacketRecord> records, const VideoIndex& index) {
    const std::size_t key = index.gops.front().packet;
    const bool starts_late = key > 0 || Time{index.start_stamp, index.base}.seconds() > 0.5;
    return starts_late &&
           std::ranges::any_of(records.first(key + 1),
                               [](const PacketRecord& record) { return record.after_gap; });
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
    bool seekable = true;
    for (const PacketPtr packet = make_packet(); demuxer.read(*packet);) {
        broken |= demuxer.met_damage();
        last_is_partial = (packet->flags & AV_PKT_FLAG_CORRUPT) != 0;
        if (packet->stream_index != stream.index) continue;
        if (records.size() == std::numeric_limits<std::int32_t>::max()) {
            input.fail("more than two billion frames");
        }
        seekable &= std::ranges::none_of(lasting_side_data, [&](AVPacketSideDataType type) {
            return av_packet_get_side_data(packet.get(), type, nullptr) != nullptr;
        });
        records.push_back(inspector.inspect(*packet));
        records.back().after_gap = std::exchange(broken, false);
        if (records.size() % 256 == 1) progress.update(demuxer.share_read());
    }
    broken |= demuxer.met_damage() || last_is_partial || avi_is_cut_short(demuxer, input);
    inspector.settle_layers(records);
    retime_by_avi_table(demuxer, records);
    drop_stray_stamps(records, stream.time_base);

    auto index = build_timeline(records, {stream.time_base.num, stream.time_base.den},
                                nominal_step(demuxer));
    if (!index) input.fail("its video stream has no frames");
    index->seekable = seekable;
    if (lost_its_start(records, *index)) index->lost.insert(index->lost.begin(), TimeRange{});
    const bool overruns = table_overruns(demuxer, input.size());
    if (broken || overruns) note_lost_end(demuxer, overruns, *index);
    return std::move(*index);
}

}  // namespace keyreel::media
