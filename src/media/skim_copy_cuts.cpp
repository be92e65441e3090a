#include <algorithm>
#include <span>

#include "media/packet_reader.hpp"
#include "media/part.hpp"
#include "media/skim_writer.hpp"

namespace keyreel::media {
namespace {

/// The first frame of `gop` that is decoded after `packet`, or else the GOP's end.
std::int64_t end_before(const VideoIndex& index, const Gop& gop, std::int32_t packet) {
    std::int64_t end = gop.frames.first;
    while (end < gop.frames.end && index.frame_packet[end] < packet) ++end;
    return end;
}

/// The first packet that an edit list hides behind the last frame, or else the number of packets.
std::int32_t first_hidden_at_end(const Part& part) {
    const VideoIndex& index = part.index;
    const Gop& last = index.gops.back();
    const auto count = static_cast<std::int32_t>(index.packets.size());
    const auto shows_nothing = [](const PacketInfo& info) { return info.frame < 0; };
    if (std::ranges::none_of(std::span(index.packets).subspan(last.packet), shows_nothing)) {
        return count;
    }
    PacketReader reader(part.input, index);
    for (reader.go_to(last); reader.position() < count;) {
        const AVPacket& packet = reader.next();
        if ((packet.flags & AV_PKT_FLAG_DISCARD) != 0 && packet.pts > index.start_stamp) {
            return reader.position() - 1;
        }
    }
    return count;
}

/// Whether `gop` decodes as it should after any other.
bool can_follow_others(const Part& part, const Gop& gop) {
    if (part.index.packets[gop.packet].frame == PacketInfo::no_frame) return false;
    // Only an IDR picture restarts the counters by which H.264 finds its references.
    return gop.closed || part.parameters->codec_id != AV_CODEC_ID_H264;
}

void add_cuts(const Part& part, CopyCuts& cuts) {
    const VideoIndex& index = part.index;
    for (const Gop& gop : index.gops) {
        const std::int64_t start = part.first_frame + gop.frames.first;
        if (start == 0 || can_follow_others(part, gop)) cuts.starts.push_back(start);
        const std::int32_t next =
            &gop == &index.gops.back() ? first_hidden_at_end(part) : (&gop + 1)->packet;
        const std::int64_t end = end_before(index, gop, next);
        if (end > gop.frames.first) cuts.ends.push_back(part.first_frame + end);
    }
}

}  // namespace

CopyCuts copy_cuts(const Video& video) {
    CopyCuts cuts;
    for (const Gop& gop : video.index().gops) {
        if (gop.starts_file) add_cuts(video.part_of(gop.frames.first), cuts);
    }
    return cuts;
}

}  // namespace keyreel::media
