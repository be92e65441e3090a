#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "media/audio_packets.hpp"
#include "media/ffmpeg.hpp"
#include "media/part.hpp"

extern "C" {
#include <libswresample/swresample.h>
}

namespace keyreel::media {

struct SoundFormat {
    int rate = 0;
    int channels = 0;
};

/// A frame with room for `count` samples of planar floats in each channel.
[[nodiscard]] FramePtr make_sound(SoundFormat format, int count);

[[nodiscard]] inline std::span<float> samples_of(const AVFrame& sound, int channel) {
    return {reinterpret_cast<float*>(sound.extended_data[channel]),
            static_cast<std::size_t>(sound.nb_samples)};
}

/// Decodes one sound track of a part, forwards only. Use it on one thread at a time.
class AudioDecoder {
public:
    /// With a `format`, of one or two channels, all sound is converted to it. For the rest, see
    /// AudioPackets.
    AudioDecoder(const Part& part, std::optional<int> track, const std::stop_token& stop,
                 std::optional<SoundFormat> format = {});

    /// Spares the work of decoding up to `time`. Some earlier sound may still come.
    void skip_to(Flicks time);

    /// The next samples, as planar floats; null at the end. `pts` counts samples from the part's
    /// first frame. They follow the last ones exactly, unless the file's timestamps tell of a gap
    /// or an overlap. Damaged sound is a gap.
    [[nodiscard]] FramePtr next();

    /// After the end: the few samples that a change of rate has held back. Null if there are none.
    [[nodiscard]] FramePtr drain();

    /// The sound so far that could not be decoded or that a damaged container lacks. Ranges under
    /// a second apart are one.
    [[nodiscard]] std::span<const FlickRange> damage() const { return damage_; }

private:
    [[nodiscard]] FramePtr decode();
    void note_sending(const AVPacket& packet);
    void note_damage(FlickRange range);
    void follow(const AVFrame& sound);
    [[nodiscard]] bool open_resampler(const AVFrame& sound);
    [[nodiscard]] FramePtr resample(const AVFrame& sound);

    AudioPackets packets_;
    CodecPtr codec_;
    std::optional<SoundFormat> wanted_;
    std::unique_ptr<SwrContext, Free<swr_free>> resampler_;

    FramePtr shape_ = make_frame();  ///< Has the decoded sound's format, and no samples.
    SoundFormat format_;             ///< Of what next() gives.
    std::optional<Flicks> decoded_until_;
    std::int64_t position_ = 0;

    std::optional<FlickRange> last_sent_;
    std::vector<FlickRange> damage_;
};

}  // namespace keyreel::media
