#pragma once

#include <cstdint>
#include <span>

#include "media/ffmpeg.hpp"
#include "media/packet_record.hpp"

namespace keyreel::media {

/// Moves MPEG-4 B frames that DivX packs with their neighbour into packets of their own, so that
/// one packet is one picture. Leaves every other stream alone.
class PacketUnpacker {
public:
    explicit PacketUnpacker(const AVCodecParameters& parameters);

    void unpack(AVPacket& packet);

    /// Call it when the next packet does not follow the last.
    void reset();

private:
    PacketFilterPtr filter_;
};

/// Reads the codec's headers in each packet of a stream, in order, and decodes nothing.
/// For a codec that it doesn't know, the container's word stands.
class PacketInspector {
public:
    explicit PacketInspector(const AVCodecParameters& parameters);

    /// May change `packet`.
    [[nodiscard]] PacketRecord inspect(AVPacket& packet);

    /// HEVC marks a picture as unreferenced only within its temporal layer, so the mark holds in
    /// the top layer alone. Withdraws it below, once all `records` are known.
    void settle_layers(std::span<PacketRecord> records) const;

private:
    using Bytes = std::span<const std::uint8_t>;

    void inspect_h264(Bytes bytes, PacketRecord& record);
    void inspect_hevc(Bytes bytes, PacketRecord& record);
    void inspect_mpeg(Bytes bytes, PacketRecord& record);
    void note_faults(bool whole, PacketRecord& record) const;
    void order_by_picture_count(PacketRecord& record);

    CodecPtr codec_;
    ParserPtr parser_;
    PacketUnpacker unpacker_;
    int length_size_ = 0;  ///< Bytes before each NAL unit; 0 where start codes part them.
    bool never_reorders_;
    std::int64_t count_ = 0;
    std::int64_t order_base_ = 0;
    bool awaits_second_field_ = false;
    int top_layer_ = 0;
    std::int64_t first_in_top_layer_ = 0;
};

}  // namespace keyreel::media
