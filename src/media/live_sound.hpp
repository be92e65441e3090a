#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "media/audio_decoder.hpp"
#include "media/encoder.hpp"

namespace keyreel::media {

/// Null unless `sound` is sound that can be decoded.
[[nodiscard]] CodecPtr open_sound_decoder(const AVCodecParameters& sound);

/// Codes the sound of a clip as AAC. Most cameras send G.711, which MP4 cannot hold. Every member
/// throws OutputError.
class LiveSoundCoder {
public:
    /// `decoder` is from open_sound_decoder(). Messages name `file`.
    LiveSoundCoder(CodecPtr decoder, const std::filesystem::path& file);

    [[nodiscard]] StreamFormat format() const { return encoder_.format(); }

    /// The packets that are ready once `packet` is in, whose time is in live ticks from the clip's
    /// start. Sound that is missing or damaged becomes silence.
    [[nodiscard]] Packets code(const AVPacket& packet);

    /// The rest.
    [[nodiscard]] Packets finish();

private:
    [[nodiscard]] FramePtr converted(AVFrame& sound);
    [[nodiscard]] std::int64_t queue_end() const { return encoded_ + std::ssize(queue_[0]); }
    void queue(const AVFrame& sound);
    void encode_queue(Packets& packets);

    CodecPtr decoder_;
    SoundFormat format_;
    Encoder encoder_;
    std::unique_ptr<SwrContext, Free<swr_free>> resampler_{allocated(swr_alloc())};
    std::vector<std::vector<float>> queue_;  ///< By channel.
    std::int64_t encoded_ = 0;               ///< Samples before the queue.
};

}  // namespace keyreel::media
