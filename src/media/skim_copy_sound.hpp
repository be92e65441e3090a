#pragma once

#include <memory>
#include <optional>
#include <stop_token>

#include "media/audio_packets.hpp"
#include "media/muxer.hpp"
#include "media/skim_cut.hpp"

namespace keyreel::media {

/// The packets of the cut's sound, as they are. At a join they follow on without a gap, and those
/// are taken that keep the sound within half a packet of its pictures.
class CopiedSound : public SoundTrack {
public:
    /// `cut` must outlive this. With `lead_in`, the packets that a decoder needs before the first
    /// sample come too, at negative times, for a container that hides those.
    CopiedSound(const Cut& cut, const AVCodecParameters& parameters, bool lead_in,
                std::stop_token stop);

    [[nodiscard]] StreamFormat format() const override;
    [[nodiscard]] PacketPtr next() override;

private:
    void start_piece(const Piece& piece);
    [[nodiscard]] PacketPtr take_from(const Piece& piece);
    [[nodiscard]] bool trim(AVPacket& packet, Flicks from, Flicks to) const;

    const Cut& cut_;
    const AVCodecParameters& parameters_;
    std::stop_token stop_;
    int sample_bytes_;  ///< Of all channels, for sound that can be cut at any sample; else 0.

    std::size_t piece_ = 0;
    const Part* part_ = nullptr;
    std::unique_ptr<AudioPackets> packets_;
    bool piece_started_ = false;
    std::optional<Flicks> shift_;  ///< From the part's clock to the skim's, once a packet is taken.
    Flicks written_until_;
    std::optional<Flicks> last_start_;
};

}  // namespace keyreel::media
