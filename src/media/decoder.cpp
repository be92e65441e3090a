#include "media/decoder.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <utility>

#include "media/container.hpp"

namespace keyreel::media {
namespace {

/// Damage lasts until the next key frame, in principle. In a stream with hardly any, it fades as
/// the picture is replaced, and shunning all that follows would leave nothing to summarize.
constexpr double seconds_to_heal = 30;

}  // namespace

Frame stated_shape(const Part& part) {
    const AVCodecParameters& parameters = *part.parameters;
    // Opening the codec reads its header, which knows more than some containers do.
    const CodecPtr codec = make_codec(avcodec_find_decoder(parameters.codec_id), parameters);
    (void)avcodec_open2(codec.get(), nullptr, nullptr);

    FramePtr shape = make_frame();
    shape->format = AV_PIX_FMT_YUV420P;
    shape->width = std::max(codec->width, 1);
    shape->height = std::max(codec->height, 1);
    shape->sample_aspect_ratio = codec->sample_aspect_ratio;
    if (const AVPacketSideData* matrix = av_packet_side_data_get(
            parameters.coded_side_data, parameters.nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX)) {
        const AVFrameSideData* copy = allocated(
            av_frame_new_side_data(shape.get(), AV_FRAME_DATA_DISPLAYMATRIX, matrix->size));
        std::copy_n(matrix->data, matrix->size, copy->data);
    }
    apply_container_shape(*shape, parameters);
    return {std::move(shape)};
}

Decoder::Decoder(const Part& part)
    : input_(part.input),
      parameters_(*part.parameters),
      index_(part.index),
      reader_(input_, index_),
      unpacker_(parameters_) {}

void Decoder::open(int threads) {
    codec_ = make_codec(avcodec_find_decoder(parameters_.codec_id), parameters_);
    codec_->thread_count = threads_ = threads;
    codec_->opaque = &logged_damage_;
    codec_->max_pixels = std::int64_t{max_picture_side} * max_picture_side;
    // Left to find this out itself, the H.264 decoder drops the frames that teach it.
    codec_->has_b_frames = std::max(codec_->has_b_frames, std::min(index_.reorder_depth, 16));
    const int status = avcodec_open2(codec_.get(), nullptr, nullptr);
    if (status < 0) {
        input_.fail(fmt::format("its {} video cannot be decoded: {}",
                                avcodec_get_name(parameters_.codec_id), error_text(status)));
    }
}

void Decoder::start(std::span<const std::int32_t> frames, Quality quality, int threads) {
    if (threads != threads_) open(threads);
    wanted_ = frames;
    last_returned_ = -1;
    quality_ = quality;
    first_frame_ = frames.front();
    last_packet_ = 0;
    for (const int frame : frames)
        last_packet_ = std::max(last_packet_, index_.frame_packet[frame]);
    if (last_packet_ + 1 < std::ssize(index_.packets) &&
        index_.packets[last_packet_ + 1].second_field) {
        ++last_packet_;
    }
    rewind();
}

void Decoder::rewind() {
    const Gop& gop = index_.gop_of(first_frame_);
    first_frame_ = static_cast<std::int32_t>(gop.frames.first);
    avcodec_flush_buffers(codec_.get());
    codec_->skip_loop_filter = quality_ == Quality::draft ? AVDISCARD_ALL : AVDISCARD_DEFAULT;
    unpacker_.reset();
    reader_.go_to(gop);
    (void)logged_damage_.take();
    in_codec_.clear();
    held_.clear();
    damage_.clear();
    decoded_ = 0;
    finished_ = must_redo_ = false;
}

std::optional<Frame> Decoder::next() {
    while (!can_release()) {
        if (finished_) return std::nullopt;
        step();
        if (must_redo_) {
            open(1);
            rewind();
        }
    }
    Frame frame = std::move(held_.front());
    held_.pop_front();
    frame.damaged = is_damaged(frame.number);
    last_returned_ = frame.number;
    return frame;
}

/// A B frame comes out before the picture that it is predicted from, and only then does the
/// codec say whether that one was damaged.
bool Decoder::can_release() const {
    return !held_.empty() && (finished_ || in_codec_.empty() ||
                              in_codec_.front() > index_.frame_packet[held_.front().number]);
}

void Decoder::step() {
    FramePtr picture = make_frame();
    const int status = avcodec_receive_frame(codec_.get(), picture.get());
    if (status == AVERROR(ENOMEM)) throw std::bad_alloc();
    if (status >= 0) {
        accept(std::move(picture));
    } else if (status == AVERROR_EOF) {
        finished_ = true;
    } else if (status == AVERROR(EAGAIN)) {
        send_next_packet();
    } else {
        note_damage(last_sent_);
    }
    if (logged_damage_.take()) note_damage(last_sent_);
}

bool Decoder::needs(const PacketInfo& packet) const {
    if (packet.second_field) return sent_previous_;
    return !packet.disposable || std::ranges::binary_search(wanted_, packet.frame);
}

void Decoder::send_next_packet() {
    while (reader_.position() <= last_packet_) {
        const std::int32_t number = reader_.position();
        const PacketInfo& info = index_.packets[number];
        AVPacket& packet = reader_.next();
        unpacker_.unpack(packet);
        sent_previous_ = needs(info) && packet.size > 0;
        if (!sent_previous_) continue;

        // The timestamp comes back with the picture, and so tells which one it is.
        packet.pts = packet.dts = last_sent_ = number;
        if (info.frame >= first_frame_) in_codec_.push_back(number);
        const int status = avcodec_send_packet(codec_.get(), &packet);
        if (status == AVERROR(ENOMEM)) throw std::bad_alloc();
        if (status < 0 || info.broken) note_damage(number);
        return;
    }
    finished_ = avcodec_send_packet(codec_.get(), nullptr) == AVERROR_EOF;
}

void Decoder::accept(FramePtr picture) {
    const auto sent = std::ranges::find(in_codec_, picture->pts);
    if (sent == in_codec_.end()) return;
    const std::int32_t packet = *sent;
    const std::int32_t frame = index_.packets[packet].frame;
    // Pictures come out in display order, so earlier ones that have not come never will.
    std::erase_if(in_codec_, [&](int other) { return index_.packets[other].frame <= frame; });
    ++decoded_;

    if (std::max(picture->width, picture->height) > max_picture_side) {
        input_.fail(fmt::format("its pictures are over {} pixels a side", max_picture_side));
    }
    if (picture->decode_error_flags != 0 || (picture->flags & AV_FRAME_FLAG_CORRUPT) != 0) {
        note_damage(packet);
    }
    if (std::ranges::binary_search(wanted_, frame) &&
        frame > (held_.empty() ? last_returned_ : held_.back().number)) {
        apply_container_shape(*picture, parameters_);
        held_.push_back({.picture = std::move(picture), .number = frame});
    }
}

void Decoder::note_damage(std::int32_t packet) {
    // With several pictures in flight, the codec can't say whose fault it is.
    must_redo_ = threads_ > 1;

    const FrameRange range = index_.frames_lost_with(packet, first_frame_);
    const auto holds_range = [&](FrameRange known) {
        return known.first <= range.first && known.end >= range.end;
    };
    if (!range.empty() && std::ranges::none_of(damage_, holds_range)) damage_.push_back(range);
}

bool Decoder::is_damaged(std::int64_t frame) const {
    return std::ranges::any_of(damage_, [&](FrameRange range) {
        return range.contains(frame) &&
               index_.time({range.first, frame}).seconds() < seconds_to_heal;
    });
}

}  // namespace keyreel::media
