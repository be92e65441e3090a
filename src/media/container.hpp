#pragma once

#include <string>
#include <string_view>

#include "media/ffmpeg.hpp"

// What reading a file and reading a live stream have in common: telling the container, keeping it
// to what the user named, and finding its video.

namespace keyreel::media {

inline constexpr const char* not_video = "not a video, or in a format that keyreel cannot read";
inline constexpr const char* only_audio = "audio only: there is no video in it";
inline constexpr const char* only_a_still = "a still picture, not a video";
inline constexpr const char* playlist_refused =
    "a playlist, which names other files or hosts; --allow-playlists opens them";

/// For FFmpeg's "protocol_whitelist".
inline constexpr const char* web_protocols = "http,https,tcp,tls,httpproxy";

struct FreeOwnBytes {
    void operator()(AVIOContext* bytes) const;
};
using OwnBytesPtr = std::unique_ptr<AVIOContext, FreeOwnBytes>;

/// Bytes that come from our own functions, which are passed `self`. `seek` may be null.
[[nodiscard]] OwnBytesPtr make_bytes(void* self, int (*read)(void*, std::uint8_t*, int),
                                     std::int64_t (*seek)(void*, std::int64_t, int));

/// Sets `container` to that of `bytes`, and consumes none of them. Returns FFmpeg's status.
[[nodiscard]] int probe_container(AVIOContext& bytes, const std::string& address,
                                  const AVInputFormat*& container);

/// Whether its content is a list of other files or hosts.
[[nodiscard]] bool is_playlist(const AVInputFormat& container);

/// Whether it is nothing but one image file, or several in a row.
[[nodiscard]] bool is_image_format(const AVInputFormat& container);

/// Lets `format`, once opened with `options`, open nothing or, if playlists are allowed, what a
/// list at `address` may name: a list from the web never names a file.
void confine(AVFormatContext& format, Dictionary& options, const std::string& address,
             bool allow_playlists);

/// The main video stream: never cover art. Null if there is none.
[[nodiscard]] AVStream* pick_video(const AVFormatContext& format);

/// Why video with these parameters cannot be decoded; empty if it can.
[[nodiscard]] std::string why_undecodable(const AVCodecParameters& parameters);

struct Margins {
    int top = 0;
    int bottom = 0;
    int left = 0;
    int right = 0;
};

/// What the container, rather than the codec, cuts off the picture.
[[nodiscard]] Margins container_crop(const AVCodecParameters& parameters);

/// Gives `picture` that crop, and the container's pixel aspect.
void apply_container_shape(AVFrame& picture, const AVCodecParameters& parameters);

}  // namespace keyreel::media
