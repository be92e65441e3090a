#pragma once

#include <cstdint>
#include <limits>

#include "core/video_index.hpp"

namespace keyreel::media {

/// All that reading one packet tells, before its place among the frames is known.
struct PacketRecord {
    static constexpr std::int64_t no_stamp = std::numeric_limits<std::int64_t>::min();

    std::int64_t pts = no_stamp;
    std::int64_t dts = no_stamp;
    std::int64_t offset = -1;
    std::int64_t order = 0;  ///< Sorts into display order, by the codec's own headers.
    std::int32_t duration = 0;
    PacketInfo info;
    bool ordered : 1 = false;    ///< `order` is known, and is not just the packet's number.
    bool key : 1 = false;        ///< Decoding can start here.
    bool closed : 1 = false;     ///< A key after which nothing refers to earlier packets.
    bool picture : 1 = true;     ///< Makes the decoder give a picture.
    bool discarded : 1 = false;  ///< An edit list hides that picture.
    bool after_gap : 1 = false;  ///< The container showed damage on the way to this packet.

    [[nodiscard]] std::int64_t stamp() const { return pts != no_stamp ? pts : dts; }
};

}  // namespace keyreel::media
