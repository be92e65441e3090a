#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "keyreel/summary.hpp"
#include "keyreel/time.hpp"

namespace keyreel {

/// No codec shows a picture before one that came this many packets earlier.
inline constexpr std::size_t reorder_reach = 64;

/// What is known of one packet of the video stream without decoding it.
struct PacketInfo {
    static constexpr std::int32_t no_frame = -1;

    std::int32_t frame = no_frame;  ///< The frame that it shows, if it shows one.
    std::int32_t size = 0;          ///< Bytes as stored.
    std::int32_t payload = 0;       ///< Bytes of picture data: no padding, no metadata.
    bool intra : 1 = false;         ///< Predicted from no other picture.
    bool disposable : 1 = false;    ///< No other picture is predicted from it.
    bool second_field : 1 = false;  ///< Completes the picture of the packet before.
    bool recovery : 1 = false;  ///< From here the picture is renewed bit by bit (intra refresh).
    bool suspect : 1 = false;   ///< Looks damaged; only decoding can tell.
    bool broken : 1 = false;    ///< It, or what it may be predicted from, is surely damaged.
};

/// The frames for which decoding starts at one key packet. In an open GOP the last of them come
/// after the next key packet.
struct Gop {
    std::int32_t packet = 0;  ///< The key packet.
    FrameRange frames;        ///< Never empty.
    std::int64_t offset = 0;  ///< Of the key packet in the file; negative if unknown.
    std::int64_t stamp = 0;   ///< The key packet's timestamp as the container gives it.
    bool closed = false;      ///< The codec says that nothing in it refers to an earlier GOP.
    bool starts_file = false;
};

/// Every packet and frame of a video: about 24 bytes for each frame. Has at least one frame.
struct VideoIndex {
    TimeBase base;
    std::vector<PacketInfo> packets;         ///< In decoding order.
    std::vector<std::int32_t> frame_packet;  ///< For each frame, the packet that shows it.
    std::vector<std::int64_t> frame_ticks;   ///< Each frame's start, then the video's end. Rising.
    std::vector<Gop> gops;                   ///< They tile the frames.
    std::int64_t start_stamp = 0;  ///< The first frame's timestamp as the container gives it.
    int reorder_depth = 0;         ///< Most pictures that wait for an earlier frame.
    bool seekable = true;  ///< False if a seek could pass over a new palette or codec header.
    std::vector<TimeRange> lost;  ///< Video that the container shows to be missing.

    /// Adds the next file of a recording, to an index that may still be empty. The time base
    /// becomes one in which the ticks of both are whole, or else microseconds.
    void append(const VideoIndex& next);

    [[nodiscard]] std::int64_t frame_count() const { return std::ssize(frame_packet); }

    /// When `frame` starts; for `frame_count()`, when the video ends.
    [[nodiscard]] Time time(std::int64_t frame) const { return {frame_ticks[frame], base}; }
    [[nodiscard]] double seconds(std::int64_t frame) const { return time(frame).seconds(); }
    [[nodiscard]] TimeRange time(FrameRange frames) const {
        return {time(frames.first), time(frames.end)};
    }
    [[nodiscard]] Time duration() const { return time(frame_count()); }

    [[nodiscard]] const PacketInfo& packet_of(std::int64_t frame) const {
        return packets[frame_packet[frame]];
    }

    /// The first frame that starts at or after `instant`; `frame_count()` if none does.
    [[nodiscard]] std::int64_t first_frame_from(Time instant) const;

    /// The GOPs that hold any of `frames`, which must lie in the video and not be empty.
    [[nodiscard]] std::span<const Gop> gops_over(FrameRange frames) const;
    [[nodiscard]] const Gop& gop_of(std::int64_t frame) const;

    /// The frames that damage in `packet` can reach. It must not come before the first GOP.
    [[nodiscard]] FrameRange frames_built_on(std::int32_t packet) const;

    /// The same for a fault met in reading from the GOP that begins with `first_frame`. Pictures
    /// that show before that lack their references for no fault, and give an empty range.
    [[nodiscard]] FrameRange frames_lost_with(std::int32_t packet, std::int64_t first_frame) const;
};

}  // namespace keyreel
