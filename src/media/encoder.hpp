#pragma once

#include <functional>
#include <string>

#include "media/ffmpeg.hpp"
#include "media/muxer.hpp"

namespace keyreel::media {

/// Turns pictures or sound into packets. Every member throws OutputError.
class Encoder {
public:
    /// `configure` sets up FFmpeg's encoder called `codec`. Messages name `file`.
    Encoder(std::string file, const char* codec,
            const std::function<void(AVCodecContext&, Dictionary& options)>& configure);

    [[nodiscard]] StreamFormat format() const;

    /// The packets that are ready once `frame` is in. Null gets the rest, and ends the stream.
    [[nodiscard]] Packets encode(const AVFrame* frame);

private:
    void check(int status) const;

    std::string file_;
    const char* name_;
    CodecPtr codec_;
};

}  // namespace keyreel::media
