#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "media/ffmpeg.hpp"

namespace keyreel::media {

using Packets = std::vector<PacketPtr>;

/// What a container must know of a stream.
struct StreamFormat {
    ParametersPtr parameters;
    AVRational base{};  ///< Of its packets' timestamps.
};

/// Coded sound, which a muxer asks for as the pictures go by.
class SoundTrack {
public:
    virtual ~SoundTrack() = default;

    [[nodiscard]] virtual StreamFormat format() const = 0;

    /// Null at the end.
    [[nodiscard]] virtual PacketPtr next() = 0;
};

/// Writes a file of coded pictures and their sound, laid out so that it plays while it loads.
/// Every member throws OutputError.
class Muxer {
public:
    /// `container` is FFmpeg's name for it. `sound` is null for none, or must outlive the muxer.
    Muxer(const std::filesystem::path& file, const char* container, const StreamFormat& pictures,
          SoundTrack* sound = nullptr);

    /// For sound that is handed over as it comes. `sound` has no parameters if there is none.
    Muxer(const std::filesystem::path& file, const char* container, const StreamFormat& pictures,
          const StreamFormat& sound);
    void write_sound(AVPacket& sound);

    /// Takes pictures in decoding order.
    void write(PacketPtr picture);
    void write(Packets pictures);

    /// Completes the file, which is not playable before.
    void finish();

private:
    struct Close {
        void operator()(AVFormatContext* format) const;
    };

    void add_stream(const StreamFormat& format);
    [[nodiscard]] int write_to(int stream, AVPacket& packet);
    void write_next_sound();
    void check(int status) const;

    std::string name_;
    std::unique_ptr<AVFormatContext, Close> format_;
    std::vector<AVRational> bases_;
    SoundTrack* sound_ = nullptr;
    PacketPtr next_sound_;
};

}  // namespace keyreel::media
