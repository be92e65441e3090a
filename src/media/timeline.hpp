#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/video_index.hpp"
#include "media/packet_record.hpp"

namespace keyreel::media {

/// Numbers and times the frames of a stream, and groups them in GOPs. Absent if no frame can be
/// decoded. `nominal_step` (ticks, positive) is a frame's length where nothing else tells it.
///
/// Timestamps give the order where they can; the codec's headers do where timestamps are missing,
/// only count the packets, or contradict them among a few pictures. Time runs on where timestamps
/// jump back.
[[nodiscard]] std::optional<VideoIndex> build_timeline(std::span<const PacketRecord> records,
                                                       TimeBase base, std::int64_t nominal_step);

}  // namespace keyreel::media
