#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "media/container.hpp"
#include "media/ffmpeg.hpp"
#include "media/input.hpp"

namespace keyreel::media {

/// One reading position in an input's container. It opens nothing but that input, unless the
/// user allowed playlists.
class Demuxer {
public:
    /// Throws InputError if the input holds no video. `input` must outlive the demuxer.
    explicit Demuxer(const Input& input);
    Demuxer(const Demuxer&) = delete;
    Demuxer& operator=(const Demuxer&) = delete;

    /// Replaces `packet` with the next one of any stream that is not discarded. False at the end,
    /// or where the container is too damaged to go on.
    [[nodiscard]] bool read(AVPacket& packet);

    /// Whether the container showed damage since the last call.
    [[nodiscard]] bool met_damage() { return damage_.take(); }

    /// Spares the work of reading any stream but this one.
    void keep_only(int stream_index);

    [[nodiscard]] AVFormatContext& format() const { return *format_; }
    [[nodiscard]] bool is_format(std::string_view name) const;

    /// The main video stream: never cover art.
    [[nodiscard]] AVStream& video() const { return *video_; }

    /// The sound tracks, in the order of the file.
    [[nodiscard]] std::vector<AVStream*> audio_streams() const;

    /// How far into the file reading has come, from 0 to 1.
    [[nodiscard]] double share_read() const;

private:
    static int read_bytes(void* self, std::uint8_t* buffer, int size);
    static std::int64_t seek_bytes(void* self, std::int64_t offset, int whence);

    const AVInputFormat* probe();
    void open(const AVInputFormat* container);

    const Input& input_;
    std::int64_t offset_ = 0;
    DamageFlag damage_;
    OwnBytesPtr bytes_;
    InputFormatPtr format_;
    AVStream* video_ = nullptr;
};

}  // namespace keyreel::media
