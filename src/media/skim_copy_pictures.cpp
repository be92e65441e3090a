#include "media/skim_copy_pictures.hpp"

#include <algorithm>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "media/packet_inspector.hpp"
#include "media/packet_reader.hpp"

namespace keyreel::media {
namespace {

/// Renames an open HEVC key picture (CRA) as a splice point (BLA), so that a decoder starts anew
/// there. No pixel changes.
void mark_splice(AVPacket& packet, const AVCodecParameters& parameters) {
    constexpr int open_key = 21;
    constexpr int splice_without_leading_pictures = 18;
    require_memory(av_packet_make_writable(&packet));
    const auto rename = [&](std::int64_t unit) {
        if (packet.data[unit] >> 1 != open_key) return;
        packet.data[unit] = (splice_without_leading_pictures << 1) | (packet.data[unit] & 1);
    };
    const std::span header(parameters.extradata, parameters.extradata_size);
    if (header.size() <= 21 || (header[0] == 0 && header[1] == 0)) {
        for (int at = 3; at < packet.size; ++at) {
            const std::uint8_t* code = packet.data + at - 3;
            if (code[0] == 0 && code[1] == 0 && code[2] == 1) rename(at);
        }
        return;
    }
    const int length_size = (header[21] & 3) + 1;
    for (std::int64_t at = 0; at + length_size < packet.size;) {
        std::int64_t length = 0;
        for (int i = 0; i < length_size; ++i) length = (length << 8) | packet.data[at++];
        rename(at);
        at += length;
    }
}

void append(AVPacket& packet, const AVPacket& more) {
    require_memory(av_grow_packet(&packet, more.size));
    std::copy_n(more.data, more.size, packet.data + packet.size - more.size);
}

/// Whether the container announces a codec header that is not the file's first.
bool changes_header(const AVPacket& packet, const AVCodecParameters& parameters) {
    std::size_t size = 0;
    const std::uint8_t* header = av_packet_get_side_data(&packet, AV_PKT_DATA_NEW_EXTRADATA, &size);
    return header != nullptr &&
           !std::ranges::equal(std::span(header, size),
                               std::span(parameters.extradata, parameters.extradata_size));
}

class Copier {
public:
    Copier(const Cut& cut, bool lead_in, const std::function<void(PacketPtr)>& write)
        : cut_(cut),
          lead_in_(lead_in),
          write_(write),
          clock_(cut, cut.video.index().reorder_depth) {}

    void copy(const Piece& piece) {
        const Part& part = *piece.part;
        const VideoIndex& index = part.index;
        if (std::exchange(part_, &part) != &part) {
            reader_ = std::make_unique<PacketReader>(part.input, index);
        }
        const std::int64_t first = piece.frames.first - part.first_frame;
        std::int32_t last =
            std::ranges::max(std::span(index.frame_packet).subspan(first, piece.frames.size()));
        if (last + 1 < std::ssize(index.packets) && index.packets[last + 1].second_field) ++last;

        PacketInspector inspector(*part.parameters);
        const Gop& gop = index.gop_of(first);
        for (reader_->go_to(gop); reader_->position() <= last;) {
            const bool is_first = reader_->position() == gop.packet;
            const PacketInfo& info = index.packets[reader_->position()];
            PacketPtr packet(allocated(av_packet_clone(&reader_->next())));
            if (changes_header(*packet, *part.parameters)) {
                refuse(piece, "the file's coding changes before its end");
            }
            const PacketRecord record = inspector.inspect(*packet);
            if (is_first && part.parameters->codec_id == AV_CODEC_ID_HEVC &&
                piece.frames.first > 0) {
                mark_splice(*packet, *part.parameters);
            }
            av_packet_free_side_data(packet.get());
            packet->flags = record.key || is_first ? AV_PKT_FLAG_KEY : 0;
            sort(piece, info, record, std::move(packet));
        }
        flush();
    }

private:
    /// Passes the packet on, joins it to its neighbour or drops it.
    void sort(const Piece& piece, const PacketInfo& info, const PacketRecord& record,
              PacketPtr packet) {
        if (info.second_field) {
            if (held_) append(*held_, *packet);
            return;
        }
        flush();
        const std::int64_t frame = piece.part->first_frame + info.frame;
        if (info.frame == PacketInfo::no_frame) {
            if (record.discarded) {
                // Those that show before the first key picture can't be decoded, nor are needed.
                if (packet->pts >= piece.part->index.gops.front().stamp)
                    hide(piece, std::move(packet));
            } else if (!record.picture && packet->size > 0) {
                unshown_.push_back(std::move(packet));
            }
        } else if (piece.frames.contains(frame)) {
            const std::int64_t position = piece.position + frame - piece.frames.first;
            packet->pts = cut_.stamps[position];
            packet->duration = cut_.stamps[position + 1] - packet->pts;
            held_ = std::move(packet);
        }
    }

    void hide(const Piece& piece, PacketPtr packet) {
        const VideoIndex& index = piece.part->index;
        if (!lead_in_ || piece.frames.first > 0 || packet->pts >= index.start_stamp) {
            refuse(piece, "an edit list hides pictures within it");
        }
        packet->pts -= index.start_stamp;
        av_packet_rescale_ts(packet.get(), {index.base.num, index.base.den}, cut_.base);
        held_ = std::move(packet);
    }

    /// Writes the held picture, once it is sure that no second field follows.
    void flush() {
        if (!held_) return;
        clock_.stamp(*held_);
        const AVCodecID codec = part_->parameters->codec_id;
        if (codec == AV_CODEC_ID_VP8 || codec == AV_CODEC_ID_VP9) {
            // Pictures that serve only as references.
            for (PacketPtr& packet : unshown_) {
                packet->pts = packet->dts = held_->dts;
                write_(std::move(packet));
            }
        } else if (!unshown_.empty() && (codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC)) {
            // Parameter sets, which belong in front of their picture.
            PacketPtr whole = make_packet();
            for (const PacketPtr& packet : unshown_) append(*whole, *packet);
            append(*whole, *held_);
            require_memory(av_packet_copy_props(whole.get(), held_.get()));
            held_ = std::move(whole);
        }
        unshown_.clear();
        write_(std::move(held_));
    }

    [[noreturn]] void refuse(const Piece& piece, const std::string& cause) const {
        cut_.refuse(piece.frames.first, cause + "; make the skim without --copy");
    }

    const Cut& cut_;
    bool lead_in_;
    const std::function<void(PacketPtr)>& write_;
    const Part* part_ = nullptr;
    std::unique_ptr<PacketReader> reader_;
    std::vector<PacketPtr> unshown_;  ///< Packets without a picture of their own, for the next.
    PacketPtr held_;
    DecodingClock clock_;
};

}  // namespace

void copy_pictures(const Cut& cut, bool lead_in, const std::function<void(PacketPtr)>& write) {
    Copier copier(cut, lead_in, write);
    for (const Piece& piece : cut.pieces) copier.copy(piece);
}

}  // namespace keyreel::media
