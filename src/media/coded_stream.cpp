#include "media/coded_stream.hpp"

#include <algorithm>

#include "media/decoder.hpp"
#include "media/orientation.hpp"
#include "media/packet_reader.hpp"
#include "media/part.hpp"

namespace keyreel::media {

CodedStream::CodedStream(const Video& video, FrameRange frames)
    : part_(video.part_of(frames.first)),
      reader_(std::make_unique<PacketReader>(part_.input, part_.index)),
      packets_before_part_(video.index().frame_packet[part_.first_frame] -
                           part_.index.frame_packet.front()) {
    const std::int64_t first = frames.first - part_.first_frame;
    last_packet_ =
        std::ranges::max(std::span(part_.index.frame_packet).subspan(first, frames.size()));
    reader_->go_to(part_.index.gop_of(first));
}

CodedStream::~CodedStream() = default;

std::span<const std::uint8_t> CodedStream::header() const {
    const AVCodecParameters& parameters = *part_.parameters;
    return {parameters.extradata, static_cast<std::size_t>(parameters.extradata_size)};
}

Turn CodedStream::turn() const { return orientation_of(*stated_shape(part_).picture); }

std::optional<CodedPacket> CodedStream::next() {
    const std::int32_t number = reader_->position();
    if (number > last_packet_) return std::nullopt;
    const AVPacket& packet = reader_->next();
    std::size_t header_size = 0;
    const std::uint8_t* new_header =
        av_packet_get_side_data(&packet, AV_PKT_DATA_NEW_EXTRADATA, &header_size);
    return CodedPacket{packets_before_part_ + number,
                       {packet.data, static_cast<std::size_t>(packet.size)},
                       {new_header, header_size}};
}

}  // namespace keyreel::media
