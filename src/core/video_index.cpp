#include "core/video_index.hpp"

#include <algorithm>

namespace keyreel {

std::int64_t VideoIndex::first_frame_from(Time instant) const {
    const auto starts = std::span(frame_ticks).first(frame_packet.size());
    return std::ranges::partition_point(
               starts, [&](std::int64_t ticks) { return Time{ticks, base} < instant; }) -
           starts.begin();
}

const Gop& VideoIndex::gop_of(std::int64_t frame) const {
    return *std::ranges::partition_point(gops,
                                         [&](const Gop& gop) { return gop.frames.end <= frame; });
}

FrameRange VideoIndex::frames_built_on(std::int32_t packet) const {
    const PacketInfo& damaged = packets[packet];
    const Gop& gop = *(std::ranges::upper_bound(gops, packet, {}, &Gop::packet) - 1);
    const bool leads_gop =
        damaged.frame != PacketInfo::no_frame && damaged.frame < gop.frames.first;
    if (damaged.disposable) return {damaged.frame, damaged.frame + 1};

    FrameRange reach{gop.frames.end, leads_gop ? gop.frames.first : gop.frames.end};
    const auto next = std::span(packets).subspan(packet);
    for (const PacketInfo& later : next.first(std::min<std::size_t>(next.size(), reorder_reach))) {
        if (later.frame != PacketInfo::no_frame) {
            reach.first = std::min<std::int64_t>(reach.first, later.frame);
        }
    }
    return reach;
}

std::span<const Gop> VideoIndex::gops_over(FrameRange frames) const {
    return {&gop_of(frames.first), &gop_of(frames.end - 1) + 1};
}

}  // namespace keyreel
