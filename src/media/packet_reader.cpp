#include "media/packet_reader.hpp"

#include <algorithm>
#include <utility>

namespace keyreel::media {

PacketReader::PacketReader(const Input& input, const VideoIndex& index)
    : input_(input), index_(index), can_seek_(index.seekable) {
    reopen();
}

void PacketReader::reopen() {
    demuxer_ = std::make_unique<Demuxer>(input_);
    Demuxer& demuxer = *demuxer_;
    demuxer.keep_only(demuxer.video().index);
    position_ = 0;
    holds_next_ = false;
    const AVCodecParameters& parameters = *demuxer.video().codecpar;
    if (const auto header = announced_.find(AV_PKT_DATA_NEW_EXTRADATA);
        header != announced_.end()) {
        header->second.assign(parameters.extradata,
                              parameters.extradata + parameters.extradata_size);
    }
}

void PacketReader::go_to(const Gop& gop) {
    if (can_seek_ && gop.offset >= 0 && worth_seeking(gop)) {
        // A seek can land late. One to the GOP before then lands early enough.
        const bool has_earlier = &gop != index_.gops.data();
        if (!seek(gop, gop) && !(has_earlier && seek(*(&gop - 1), gop))) {
            can_seek_ = !has_earlier;
            reopen();
        }
    }
    if (gop.packet < position_) reopen();
    while (position_ < gop.packet) (void)next();
    starts_run_ = true;
}

bool PacketReader::worth_seeking(const Gop& gop) const {
    if (gop.packet < position_) return true;
    // In bytes read. An MP4 seek walks the sample table from its start, so that seeking to
    // every GOP would take quadratic time.
    constexpr std::int64_t cost_of_packet = 2 << 10;
    const std::int64_t cost_of_seek = (128 << 10) + (std::int64_t{8} * gop.packet);
    std::int64_t cost = 0;
    for (std::int32_t packet = position_; packet < gop.packet && cost <= cost_of_seek; ++packet) {
        cost += cost_of_packet + index_.packets[packet].size;
    }
    return cost > cost_of_seek;
}

bool PacketReader::seek(const Gop& from, const Gop& to) {
    AVFormatContext& format = demuxer_->format();
    const int flags = format.iformat->flags;
    // Timestamps in broadcast and raw streams may repeat or be missing; offsets never do.
    const bool by_offset =
        (flags & (AVFMT_TS_DISCONT | AVFMT_NOTIMESTAMPS)) != 0 && (flags & AVFMT_NO_BYTE_SEEK) == 0;
    const std::int64_t target = by_offset ? from.offset : from.stamp;
    if (target == AV_NOPTS_VALUE ||
        av_seek_frame(&format, demuxer_->video().index, target,
                      by_offset ? AVSEEK_FLAG_BYTE : AVSEEK_FLAG_BACKWARD) < 0) {
        return false;
    }
    while (read() && packet_->pos <= to.offset) {
        // An edit list can play the same bytes twice, so the timestamp must match too.
        const bool same_time = !demuxer_->is_format("mov") || packet_->pts == to.stamp;
        if (packet_->pos == to.offset && packet_->size == index_.packets[to.packet].size &&
            same_time) {
            position_ = to.packet;
            holds_next_ = true;
            return true;
        }
    }
    return false;
}

bool PacketReader::read() {
    do {
        if (!demuxer_->read(*packet_)) return false;
    } while (packet_->stream_index != demuxer_->video().index);

    for (const AVPacketSideDataType type : lasting_side_data) {
        std::size_t size = 0;
        const std::uint8_t* data = av_packet_get_side_data(packet_.get(), type, &size);
        if (data != nullptr) announced_[type].assign(data, data + size);
    }
    return true;
}

bool PacketReader::read_as_indexed() {
    if (!std::exchange(holds_next_, false) && !read()) return false;
    return packet_->size == index_.packets[position_++].size;
}

AVPacket& PacketReader::next() {
    const std::int32_t wanted = position_;
    if (!read_as_indexed()) {
        // After a seek a demuxer may split damaged data another way than it did for the index.
        can_seek_ = false;
        reopen();
        while (position_ <= wanted) {
            if (!read_as_indexed()) input_.fail("the file changed while it was being read");
        }
    }
    // The packets that announced these may have been passed over.
    if (std::exchange(starts_run_, false)) {
        for (const auto& [type, data] : announced_) {
            if (data.empty()) continue;
            std::ranges::copy(data,
                              allocated(av_packet_new_side_data(packet_.get(), type, data.size())));
        }
    }
    return *packet_;
}

}  // namespace keyreel::media
