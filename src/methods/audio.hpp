#pragma once

#include <functional>
#include <future>
#include <stop_token>
#include <string>
#include <vector>

#include "keyreel/features.hpp"
#include "media/video.hpp"

namespace keyreel::methods {

[[nodiscard]] std::vector<std::string> audio_columns();

/// The audio features of the video's selection, in the rows of the auto set. Decodes no picture.
/// Throws Cancelled.
[[nodiscard]] Features measure_audio(media::Video& video);

/// Measures them on a thread of its own, so that a pass can read the pictures meanwhile.
class AudioReader {
public:
    /// `video` must outlive the reader.
    explicit AudioReader(const media::Video& video);
    ~AudioReader();

    /// Waits for the features. Their losses and warnings are the sound's alone. Throws Cancelled.
    [[nodiscard]] Features finish() &&;

private:
    std::stop_source stop_;
    std::stop_callback<std::function<void()>> pass_on_stop_;
    std::future<Features> features_;
};

/// Adds what is known to be lost of the video's pictures, and puts its warnings first.
void note_video_losses(Features& features, Summary met);

}  // namespace keyreel::methods
