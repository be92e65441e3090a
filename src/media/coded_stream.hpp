#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "core/turn.hpp"
#include "media/video.hpp"

namespace keyreel::media {

class PacketReader;

/// A packet of the video stream as the file holds it.
struct CodedPacket {
    std::int32_t number = 0;  ///< In the video's index.
    std::span<const std::uint8_t> bytes;
    std::span<const std::uint8_t> new_header;  ///< Unless empty, the codec's header from here on.
};

/// The packets that a decoder would need for some frames of one file, in decoding order.
class CodedStream {
public:
    /// `frames` lie in one of the video's parts. `video` must outlive the stream.
    CodedStream(const Video& video, FrameRange frames);
    ~CodedStream();

    /// The codec's header as the container stores it; may be empty.
    [[nodiscard]] std::span<const std::uint8_t> header() const;

    [[nodiscard]] Turn turn() const;

    /// Valid until the next call; none at the end. Throws InputError if the file has changed.
    [[nodiscard]] std::optional<CodedPacket> next();

private:
    const Part& part_;
    std::unique_ptr<PacketReader> reader_;
    std::int32_t packets_before_part_;
    std::int32_t last_packet_;  ///< Counted from the part's start.
};

}  // namespace keyreel::media
