#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "core/video_index.hpp"
#include "media/ffmpeg.hpp"
#include "media/frame.hpp"
#include "media/packet_inspector.hpp"
#include "media/packet_reader.hpp"
#include "media/part.hpp"
#include "media/video.hpp"

namespace keyreel::media {

/// A frame without pixels, whose size, pixel aspect and rotation are as the part's headers state.
[[nodiscard]] Frame stated_shape(const Part& part);

/// Decodes the frames that are asked of it, and only what else those are predicted from.
/// Use it on one thread at a time.
class Decoder {
public:
    /// `part` must outlive the decoder. Frames count from its start.
    explicit Decoder(const Part& part);

    /// Begins a run: `frames` ascend, are not empty, and must outlive it. With more than one of
    /// `threads`, the codec works on several pictures at once.
    void start(std::span<const std::int32_t> frames, Quality quality, int threads);

    /// The run's next frame. One that is too damaged to give a picture is passed over.
    [[nodiscard]] std::optional<Frame> next();

    /// Pictures that the run has decoded so far.
    [[nodiscard]] std::int64_t decoded() const { return decoded_; }

    /// Frames that the run has found to be damaged, asked for or not.
    [[nodiscard]] const std::vector<FrameRange>& damage() const { return damage_; }

private:
    void open(int threads);
    void rewind();
    void step();
    void send_next_packet();
    [[nodiscard]] bool needs(const PacketInfo& packet) const;
    void accept(FramePtr picture);
    void note_damage(std::int32_t packet);
    [[nodiscard]] bool is_damaged(std::int64_t frame) const;
    [[nodiscard]] bool can_release() const;

    const Input& input_;
    const AVCodecParameters& parameters_;
    const VideoIndex& index_;
    PacketReader reader_;
    PacketUnpacker unpacker_;
    DamageFlag logged_damage_;
    CodecPtr codec_;
    int threads_ = 0;
    Quality quality_ = Quality::exact;

    std::span<const std::int32_t> wanted_;
    std::int64_t last_returned_ = -1;
    std::int32_t first_frame_ = 0;  ///< Of the GOP that decoding began with.
    std::int32_t last_packet_ = 0;
    std::int32_t last_sent_ = 0;
    bool sent_previous_ = false;
    bool finished_ = false;
    bool must_redo_ = false;
    std::deque<std::int32_t> in_codec_;  ///< Packets sent whose picture has not come out.
    std::deque<Frame> held_;             ///< Out, but predicted from one of those.
    std::int64_t decoded_ = 0;
    std::vector<FrameRange> damage_;
};

}  // namespace keyreel::media
