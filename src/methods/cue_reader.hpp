#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <optional>
#include <stop_token>

#include "features/cues.hpp"
#include "media/audio.hpp"
#include "media/video.hpp"

namespace keyreel::methods {

/// Measures the cues of a video's selection: from the frames that a pass shows it, and from the
/// sound, which it reads meanwhile on a thread of its own.
class CueReader {
public:
    /// `video` must outlive the reader. Throws OptionError for a track that isn't there.
    explicit CueReader(const media::Video& video, std::optional<int> audio_track = {});
    ~CueReader();

    /// Frames come in order.
    void see(std::int64_t frame, const media::Glance& glance) {
        meter_.see(frame, glance.thumbnail, glance.sharpness);
    }

    struct Reading {
        features::Cues cues;
        features::Sound sound;
    };

    /// The first call ends the measuring, and waits for the sound. Throws Cancelled.
    [[nodiscard]] const Reading& reading();

private:
    features::CueMeter meter_;
    std::optional<Reading> reading_;

    std::stop_source stop_listening_;
    std::stop_callback<std::function<void()>> pass_on_stop_;
    std::future<std::optional<media::Loudness>> loudness_;
};

}  // namespace keyreel::methods
