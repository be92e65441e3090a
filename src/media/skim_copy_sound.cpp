#include "media/skim_copy_sound.hpp"

#include <algorithm>
#include <cstdlib>
#include <string_view>
#include <utility>

namespace keyreel::media {
namespace {

constexpr Flicks lead_in_length = flicks_per_second / 5;

/// The coarsest clock that containers have.
constexpr Flicks millisecond = flicks_per_second / 1000;

int bytes_per_sample(const AVCodecParameters& parameters) {
    const std::string_view name = avcodec_get_name(parameters.codec_id);
    if (!name.starts_with("pcm_") || name.ends_with("_planar")) return 0;
    return av_get_exact_bits_per_sample(parameters.codec_id) / 8 * parameters.ch_layout.nb_channels;
}

}  // namespace

CopiedSound::CopiedSound(const Cut& cut, const AVCodecParameters& parameters, bool lead_in,
                         std::stop_token stop)
    : cut_(cut),
      parameters_(parameters),
      stop_(std::move(stop)),
      sample_bytes_(bytes_per_sample(parameters)),
      written_until_(lead_in && sample_bytes_ == 0 ? -lead_in_length : 0) {}

StreamFormat CopiedSound::format() const {
    StreamFormat format{.base = flick};
    require_memory(avcodec_parameters_copy(format.parameters.get(), &parameters_));
    return format;
}

PacketPtr CopiedSound::next() {
    for (; piece_ < cut_.pieces.size(); ++piece_, piece_started_ = false) {
        const Piece& piece = cut_.pieces[piece_];
        if (!std::exchange(piece_started_, true)) start_piece(piece);
        if (PacketPtr packet = take_from(piece)) return packet;
    }
    return nullptr;
}

void CopiedSound::start_piece(const Piece& piece) {
    if (std::exchange(part_, piece.part) != piece.part) {
        packets_ = std::make_unique<AudioPackets>(*part_, cut_.track, stop_);
    }
    packets_->skip_to(piece.from - lead_in_length);
    shift_.reset();
    if (piece.at == 0 && written_until_ < 0) shift_ = -piece.from;
}

PacketPtr CopiedSound::take_from(const Piece& piece) {
    const Flicks exact_shift = piece.at - piece.from;
    const Flicks earliest = piece.at == 0 && shift_ ? piece.from - lead_in_length : piece.from;
    for (; const AVPacket* next = packets_->peek(); packets_->pop()) {
        const Flicks middle = next->pts + (next->duration / 2) + shift_.value_or(exact_shift);
        if (sample_bytes_ > 0 ? next->pts >= piece.to : middle >= piece.to + exact_shift) {
            // Rounded lengths would add up over the joins; the next packet's start does not.
            if (shift_ && std::abs(next->pts + *shift_ - written_until_) <= millisecond) {
                written_until_ = next->pts + *shift_;
            }
            break;
        }
        PacketPtr packet(allocated(av_packet_clone(next)));
        if (sample_bytes_ > 0 && !trim(*packet, earliest, piece.to)) continue;
        if (!shift_) {
            const Flicks early = written_until_ - (packet->pts + exact_shift);
            if (early > packet->duration / 2 || packet->pts + packet->duration <= earliest)
                continue;
            shift_ = exact_shift + (-early <= packet->duration ? early : 0);
        }
        const Flicks start = packet->pts + *shift_;
        if (last_start_ && start < *last_start_ + (flicks_per_second / parameters_.sample_rate)) {
            continue;
        }
        packets_->pop();
        av_packet_free_side_data(packet.get());
        packet->flags &= AV_PKT_FLAG_KEY;
        last_start_ = packet->pts = packet->dts = start;
        written_until_ = start + packet->duration;
        return packet;
    }
    return nullptr;
}

/// Cuts plain samples down to those from `from` up to `to`. False if none are left.
bool CopiedSound::trim(AVPacket& packet, Flicks from, Flicks to) const {
    const AVRational sample{1, parameters_.sample_rate};
    const auto samples_until = [&](Flicks time) {
        return std::clamp<std::int64_t>(av_rescale_q(time - packet.pts, flick, sample), 0,
                                        packet.size / sample_bytes_);
    };
    const std::int64_t first = samples_until(from);
    const std::int64_t count = samples_until(to) - first;
    packet.data += first * sample_bytes_;
    packet.size = static_cast<int>(count * sample_bytes_);
    packet.pts += av_rescale_q(first, sample, flick);
    packet.duration = av_rescale_q(count, sample, flick);
    return count > 0;
}

}  // namespace keyreel::media
