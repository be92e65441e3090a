#include "media/skim_copy_sound.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string_view>
#include <utility>

#include "media/audio_packets.hpp"

namespace keyreel::media {
namespace {

constexpr Flicks lead_in_length = flicks_per_second / 5;

/// The coarsest clock that containers have.
constexpr Flicks millisecond = flicks_per_second / 1000;

/// Of all channels, for sound that can be cut at any sample; else 0.
int bytes_per_sample(const AVCodecParameters& parameters) {
    const std::string_view name = avcodec_get_name(parameters.codec_id);
    if (!name.starts_with("pcm_") || name.ends_with("_planar")) return 0;
    return av_get_exact_bits_per_sample(parameters.codec_id) / 8 * parameters.ch_layout.nb_channels;
}

class CopiedSound : public SoundTrack {
public:
    CopiedSound(const Cut& cut, const AVCodecParameters& parameters, bool lead_in,
                std::stop_token stop)
        : cut_(cut),
          parameters_(parameters),
          lead_in_(lead_in),
          stop_(std::move(stop)),
          sample_bytes_(bytes_per_sample(parameters)) {
        start(cut.pieces.front());
    }

    [[nodiscard]] StreamFormat format() const override { return {copy_of(parameters_), flick}; }

    PacketPtr next() override {
        for (;;) {
            if (PacketPtr packet = sample_bytes_ > 0 ? take_samples() : take_packet()) {
                // Overlapping sound cannot be stored.
                if (last_start_ && packet->pts < *last_start_ + sample_length()) continue;
                last_start_ = packet->dts = packet->pts;
                av_packet_free_side_data(packet.get());
                packet->flags &= AV_PKT_FLAG_KEY;
                return packet;
            }
            if (piece_ == &cut_.pieces.back()) return nullptr;
            start(*(piece_ + 1));
        }
    }

private:
    [[nodiscard]] Flicks sample_length() const {
        return flicks_per_second / parameters_.sample_rate;
    }

    void start(const Piece& piece) {
        const bool is_first = piece_ == nullptr;
        if (is_first || piece_->part != piece.part) {
            packets_ = std::make_unique<AudioPackets>(*piece.part, cut_.track, stop_);
        }
        piece_ = &piece;
        reached_end_ = false;
        const bool leads_in = is_first && lead_in_;
        packets_->skip_to(piece.from - (leads_in ? lead_in_length : 0));
        delay_ = leads_in ? std::optional<Flicks>(0) : std::nullopt;
    }

    /// The piece's next packet, cut down to the samples that lie within it.
    PacketPtr take_samples() {
        const AVRational sample{1, parameters_.sample_rate};
        while (!reached_end_ && packets_->peek() != nullptr) {
            PacketPtr packet(allocated(av_packet_clone(packets_->peek())));
            const std::int64_t all = packet->size / sample_bytes_;
            const auto samples_until = [&](Flicks time) {
                return av_rescale_q(time - packet->pts, flick, sample);
            };
            const std::int64_t first = std::max<std::int64_t>(samples_until(piece_->from), 0);
            const std::int64_t end = std::min(samples_until(piece_->to), all);
            reached_end_ = end < all;  // The next piece may want the rest.
            if (!reached_end_) packets_->pop();
            if (end <= first) continue;

            packet->data += first * sample_bytes_;
            packet->size = static_cast<int>((end - first) * sample_bytes_);
            packet->pts += av_rescale_q(first, sample, flick) + piece_->at - piece_->from;
            packet->pts = std::max<Flicks>(packet->pts, 0);
            packet->duration = av_rescale_q(end - first, sample, flick);
            return packet;
        }
        return nullptr;
    }

    /// The piece's next packet. The first is the one whose time is nearest to where the sound
    /// before ended, and is moved there.
    PacketPtr take_packet() {
        const Flicks shift = piece_->at - piece_->from;
        for (; const AVPacket* next = packets_->peek(); packets_->pop()) {
            const Flicks start = next->pts + shift + delay_.value_or(0);
            if (start + (next->duration / 2) >= piece_->to + shift) {
                // Rounded lengths would add up over the joins; the next packet's start does not.
                if (delay_ && std::abs(start - written_until_) <= millisecond)
                    written_until_ = start;
                break;
            }
            if (!delay_) {
                const Flicks early = written_until_ - start;
                if (early > next->duration / 2) continue;
                delay_ = -early <= next->duration ? early : 0;
            }
            PacketPtr packet(allocated(av_packet_clone(next)));
            packets_->pop();
            packet->pts += shift + *delay_;
            written_until_ = packet->pts + packet->duration;
            return packet;
        }
        return nullptr;
    }

    const Cut& cut_;
    const AVCodecParameters& parameters_;
    bool lead_in_;
    std::stop_token stop_;
    int sample_bytes_;

    const Piece* piece_ = nullptr;
    std::unique_ptr<AudioPackets> packets_;
    bool reached_end_ = false;
    std::optional<Flicks> delay_;  ///< Of the piece's sound against its pictures, once settled.
    Flicks written_until_ = 0;
    std::optional<Flicks> last_start_;
};

}  // namespace

std::unique_ptr<SoundTrack> copy_sound(const Cut& cut, const AVCodecParameters& parameters,
                                       bool lead_in, const std::stop_token& stop) {
    return std::make_unique<CopiedSound>(cut, parameters, lead_in, stop);
}

}  // namespace keyreel::media
