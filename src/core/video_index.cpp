#include "core/video_index.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace keyreel {

void VideoIndex::append(const VideoIndex& next) {
    if (frame_ticks.empty()) {
        *this = next;
        return;
    }
    if (next.base != base) {
        const std::int64_t den = std::lcm<std::int64_t>(base.den, next.base.den);
        const bool fits = den <= std::numeric_limits<std::int32_t>::max();
        const TimeBase common = fits ? TimeBase{1, static_cast<std::int32_t>(den)} : TimeBase{};
        for (std::int64_t& ticks : frame_ticks) ticks = Time{ticks, base}.floor_to(common).ticks;
        base = common;
    }
    const auto first_frame = static_cast<std::int32_t>(frame_count());
    const auto first_packet = static_cast<std::int32_t>(packets.size());
    const auto moved = [this, start = frame_ticks.back()](Time time) {
        return Time{start + time.floor_to(base).ticks, base};
    };
    for (PacketInfo packet : next.packets) {
        if (packet.frame != PacketInfo::no_frame) packet.frame += first_frame;
        packets.push_back(packet);
    }
    for (std::int64_t frame = 0; frame < next.frame_count(); ++frame) {
        frame_packet.push_back(first_packet + next.frame_packet[frame]);
        frame_ticks.push_back(std::max(moved(next.time(frame + 1)).ticks, frame_ticks.back() + 1));
    }
    for (Gop gop : next.gops) {
        gop.packet += first_packet;
        gop.frames = {gop.frames.first + first_frame, gop.frames.end + first_frame};
        gops.push_back(gop);
    }
    for (const TimeRange& range : next.lost) lost.push_back({moved(range.start), moved(range.end)});
    reorder_depth = std::max(reorder_depth, next.reorder_depth);
}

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
    // One whole round of intra refresh after the damage heals it.
    const auto rest = &gop == &gops.back() ? next : next.first((&gop + 1)->packet - packet);
    for (int rounds = 0; const PacketInfo& later : rest.subspan(1)) {
        if (later.recovery && ++rounds == 2)
            return {reach.first, std::max<std::int64_t>(reach.first, later.frame)};
    }
    return reach;
}

FrameRange VideoIndex::frames_lost_with(std::int32_t packet, std::int64_t first_frame) const {
    const PacketInfo& info = packets[packet];
    const bool is_needless =
        info.frame != PacketInfo::no_frame ? info.frame < first_frame : info.disposable;
    return is_needless ? FrameRange{} : frames_built_on(packet);
}

std::span<const Gop> VideoIndex::gops_over(FrameRange frames) const {
    return {&gop_of(frames.first), &gop_of(frames.end - 1) + 1};
}

}  // namespace keyreel
