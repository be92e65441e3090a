#include "media/packet_inspector.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace keyreel::media {
namespace {

using Bytes = std::span<const std::uint8_t>;

/// What follows the first start code (0, 0, 1) in `bytes`; empty if there is none.
Bytes after_start_code(Bytes bytes) {
    for (std::size_t at = 2; at < bytes.size(); ++at) {
        const void* one = std::memchr(&bytes[at], 1, bytes.size() - at);
        if (one == nullptr) break;
        at = static_cast<const std::uint8_t*>(one) - bytes.data();
        if (bytes[at - 1] == 0 && bytes[at - 2] == 0) return bytes.subspan(at + 1);
    }
    return {};
}

/// Constant-rate encoders pad with zeros.
Bytes without_padding(Bytes bytes) {
    while (!bytes.empty() && bytes.back() == 0) bytes = bytes.first(bytes.size() - 1);
    return bytes;
}

/// H.264 and HEVC never have three zeros in a row inside a unit, yet their decoders may read on
/// through a wiped block without a word. Looks often enough to meet every such disk sector.
bool has_wiped_block(Bytes unit) {
    constexpr std::array<std::uint8_t, 8> zeros{};
    for (std::size_t at = 0; at + zeros.size() <= unit.size(); at += 256) {
        if (std::ranges::equal(unit.subspan(at, zeros.size()), zeros)) return true;
    }
    return false;
}

/// Calls `visit` with each unit of two bytes or more. False if the lengths don't fit the packet.
template <class Visit>
bool for_each_unit(Bytes bytes, int length_size, Visit visit) {
    const std::size_t packet_size = bytes.size();
    if (length_size == 0) bytes = after_start_code(bytes);
    while (std::ssize(bytes) > length_size) {
        Bytes unit = bytes;
        if (length_size == 0) {
            bytes = after_start_code(unit);
            if (!bytes.empty()) unit = unit.first(unit.size() - bytes.size() - 3);
        } else {
            std::size_t length = 0;
            for (const std::uint8_t byte : bytes.first(length_size)) length = (length << 8) | byte;
            if (length == 0) return bytes.size() < packet_size && without_padding(bytes).empty();
            if (length > bytes.size() - length_size) return false;
            unit = bytes.subspan(length_size, length);
            bytes = bytes.subspan(length_size + length);
        }
        unit = without_padding(unit);
        if (unit.size() >= 2) visit(unit);
    }
    return true;
}

int nal_length_size(const AVCodecParameters& parameters) {
    const Bytes header(parameters.extradata, parameters.extradata_size);
    const std::size_t at = parameters.codec_id == AV_CODEC_ID_H264 ? 4 : 21;
    const bool has_start_codes = header.size() <= at || (header[0] == 0 && header[1] == 0);
    return has_start_codes ? 0 : (header[at] & 3) + 1;
}

bool never_reorders(const AVCodecParameters& parameters) {
    const AVCodecDescriptor* codec = avcodec_descriptor_get(parameters.codec_id);
    return codec != nullptr && (codec->props & AV_CODEC_PROP_REORDER) == 0 &&
           parameters.video_delay == 0;
}

bool vp9_shows_frame(Bytes bytes) {
    const bool is_superframe = (bytes.back() & 0xe0) == 0xc0;
    const int profile_3_shift = (bytes[0] & 0x30) == 0x30 ? 1 : 0;
    const int flags = bytes[0] << profile_3_shift;
    constexpr int show_existing_frame = 0x08;
    constexpr int show_frame = 0x02;
    return is_superframe || (flags & (show_existing_frame | show_frame)) != 0;
}

/// An MPEG-4 picture that says "not coded" is a bare header. A coded I or P picture spends at
/// least a bit on each macroblock.
bool is_uncoded_vop(Bytes bytes, const AVCodecContext& codec) {
    const int macroblocks = ((codec.width + 15) / 16) * ((codec.height + 15) / 16);
    return bytes.size() <= 8 && macroblocks > 16;
}

}  // namespace

PacketUnpacker::PacketUnpacker(const AVCodecParameters& parameters) {
    if (parameters.codec_id != AV_CODEC_ID_MPEG4) return;
    AVBSFContext* filter = nullptr;
    require_memory(av_bsf_alloc(av_bsf_get_by_name("mpeg4_unpack_bframes"), &filter));
    filter_.reset(filter);
    require_memory(avcodec_parameters_copy(filter->par_in, &parameters));
    require_memory(av_bsf_init(filter));
}

void PacketUnpacker::unpack(AVPacket& packet) {
    if (filter_ && packet.size > 0 && av_bsf_send_packet(filter_.get(), &packet) >= 0) {
        (void)av_bsf_receive_packet(filter_.get(), &packet);
    }
}

void PacketUnpacker::reset() {
    if (filter_) av_bsf_flush(filter_.get());
}

PacketInspector::PacketInspector(const AVCodecParameters& parameters)
    : codec_(make_codec(nullptr, parameters)),
      unpacker_(parameters),
      length_size_(nal_length_size(parameters)),
      never_reorders_(never_reorders(parameters)) {
    constexpr std::array reordering{AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_MPEG1VIDEO,
                                    AV_CODEC_ID_MPEG2VIDEO, AV_CODEC_ID_MPEG4};
    if (std::ranges::find(reordering, parameters.codec_id) == reordering.end()) return;
    parser_.reset(allocated(av_parser_init(parameters.codec_id)));
    parser_->flags |= PARSER_FLAG_COMPLETE_FRAMES;
}

PacketRecord PacketInspector::inspect(AVPacket& packet) {
    PacketRecord record{.pts = packet.pts, .dts = packet.dts, .offset = packet.pos};
    record.order = count_++;
    record.ordered = parser_ || never_reorders_;
    record.duration =
        static_cast<std::int32_t>(std::clamp<std::int64_t>(packet.duration, 0, INT32_MAX));
    record.key = record.closed = record.info.intra = (packet.flags & AV_PKT_FLAG_KEY) != 0;
    record.discarded = (packet.flags & AV_PKT_FLAG_DISCARD) != 0;
    record.info.suspect = (packet.flags & AV_PKT_FLAG_CORRUPT) != 0;
    record.info.size = packet.size;

    unpacker_.unpack(packet);
    const Bytes bytes(packet.data, packet.size);
    record.info.payload = packet.size;
    if (bytes.empty()) {
        record.picture = record.key = false;
        return record;
    }
    if (parser_) {
        std::uint8_t* parsed = nullptr;
        int parsed_size = 0;
        av_parser_parse2(parser_.get(), codec_.get(), &parsed, &parsed_size, packet.data,
                         packet.size, AV_NOPTS_VALUE, AV_NOPTS_VALUE, -1);
        record.info.intra = parser_->pict_type == AV_PICTURE_TYPE_I;
    }
    switch (codec_->codec_id) {
        case AV_CODEC_ID_H264:
            inspect_h264(bytes, record);
            break;
        case AV_CODEC_ID_HEVC:
            inspect_hevc(bytes, record);
            break;
        case AV_CODEC_ID_MPEG1VIDEO:
        case AV_CODEC_ID_MPEG2VIDEO:
        case AV_CODEC_ID_MPEG4:
            inspect_mpeg(bytes, record);
            break;
        case AV_CODEC_ID_VP8:
            record.picture = (bytes[0] & 0x10) != 0;
            break;
        case AV_CODEC_ID_VP9:
            record.picture = vp9_shows_frame(bytes);
            break;
        default:
            break;
    }
    return record;
}

void PacketInspector::inspect_h264(Bytes bytes, PacketRecord& record) {
    constexpr int idr_slice = 5;
    int pictures = 0;
    bool referenced = false;
    bool idr = false;
    record.info.payload = 0;
    const bool whole = for_each_unit(bytes, length_size_, [&](Bytes unit) {
        const int type = unit[0] & 0x1f;
        // Parameter sets count as referenced too, so a packet that has them is never skipped.
        referenced |= (unit[0] & 0x60) != 0;
        if (type < 1 || type > idr_slice) return;
        idr |= type == idr_slice;
        pictures += unit[1] >> 7;  // The first macroblock is number 0.
        record.info.payload += static_cast<std::int32_t>(unit.size());
        record.info.broken |= has_wiped_block(unit);
    });
    const bool readable = whole && record.info.payload > 0;
    note_faults(whole, record);
    record.picture = record.info.payload > 0 || record.info.suspect;
    record.info.disposable = readable && !referenced;
    record.info.recovery = readable && record.key && !record.info.intra;
    if (whole) {
        record.key = readable && (idr || (record.key && record.info.intra));
        record.closed = idr;
    }
    if (!record.picture) return;

    const bool lone_field =
        pictures == 1 && (parser_->picture_structure == AV_PICTURE_STRUCTURE_TOP_FIELD ||
                          parser_->picture_structure == AV_PICTURE_STRUCTURE_BOTTOM_FIELD);
    record.info.second_field = lone_field && awaits_second_field_ && !idr;
    awaits_second_field_ = lone_field && !record.info.second_field;
    if (record.info.second_field) record.picture = record.key = false;
    order_by_picture_count(record);
}

void PacketInspector::inspect_hevc(Bytes bytes, PacketRecord& record) {
    constexpr int first_key_type = 16;
    constexpr int open_key_type = 21;
    constexpr int first_parameter_set = 32;
    constexpr int last_parameter_set = 34;
    int picture_type = -1;
    int layer = 0;
    bool has_parameters = false;
    record.info.payload = 0;
    const bool whole = for_each_unit(bytes, length_size_, [&](Bytes unit) {
        const int type = (unit[0] >> 1) & 0x3f;
        has_parameters |= type >= first_parameter_set && type <= last_parameter_set;
        if (type >= first_parameter_set) return;
        if (picture_type < 0) {
            picture_type = type;
            layer = (unit[1] & 7) - 1;
        }
        record.info.payload += static_cast<std::int32_t>(unit.size());
        record.info.broken |= has_wiped_block(unit);
    });
    note_faults(whole, record);
    record.picture = picture_type >= 0 || record.info.suspect;
    if (whole) {
        record.key = picture_type >= first_key_type && picture_type <= open_key_type;
        record.closed = record.key && picture_type != open_key_type;
    }
    if (whole && layer > top_layer_) {
        top_layer_ = layer;
        first_in_top_layer_ = count_ - 1;
    }
    record.info.disposable = whole && !has_parameters && picture_type >= 0 &&
                             picture_type < first_key_type && picture_type % 2 == 0 &&
                             layer == top_layer_;
    order_by_picture_count(record);
}

void PacketInspector::inspect_mpeg(Bytes bytes, PacketRecord& record) {
    const bool is_mpeg4 = codec_->codec_id == AV_CODEC_ID_MPEG4;
    record.info.payload = static_cast<std::int32_t>(without_padding(bytes).size());
    record.info.disposable = parser_->pict_type == AV_PICTURE_TYPE_B;
    record.picture = !is_mpeg4 || record.info.disposable || !is_uncoded_vop(bytes, *codec_);
    record.key = record.key && record.info.intra && record.picture;
    record.closed = false;
    if (record.key && !is_mpeg4) {
        constexpr std::uint8_t gop_header = 0xb8;
        for (Bytes unit = after_start_code(bytes); unit.size() > 4 && unit[0] != 0;
             unit = after_start_code(unit)) {
            if (unit[0] == gop_header) record.closed = (unit[4] & 0x40) != 0;
        }
    }
    // B pictures show, in the order that they come, just before the last other picture.
    if (record.picture && !record.info.disposable) order_base_ = count_;
    record.order = (2 * order_base_) - (record.info.disposable ? 1 : 0);
}

/// Where the units can't be told apart, the container's word on keys stands, and a stream is
/// taken to begin with one.
void PacketInspector::note_faults(bool whole, PacketRecord& record) const {
    if (!whole && count_ == 1) record.key = record.closed = true;
    record.info.broken |= !whole && record.key;
    record.info.suspect |= !whole || record.info.broken;
}

void PacketInspector::order_by_picture_count(PacketRecord& record) {
    // The 32-bit count starts anew at each closed key.
    if (record.closed) order_base_ += std::int64_t{1} << 32;
    record.order = order_base_ + parser_->output_picture_number;
}

void PacketInspector::settle_layers(std::span<PacketRecord> records) const {
    for (PacketRecord& record : records.first(first_in_top_layer_)) record.info.disposable = false;
}

}  // namespace keyreel::media
