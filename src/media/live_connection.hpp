#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "core/files.hpp"
#include "core/stopwatch.hpp"
#include "keyreel/watch.hpp"
#include "media/container.hpp"
#include "media/ffmpeg.hpp"
#include "media/live_source.hpp"

namespace keyreel::media {

/// One connection to a live source, and its container. It opens nothing but that source, unless
/// the user allowed playlists. Its members throw LiveError and Cancelled.
class LiveConnection {
public:
    /// `source` must outlive the connection.
    explicit LiveConnection(const LiveSource& source);
    LiveConnection(const LiveConnection&) = delete;
    LiveConnection& operator=(const LiveConnection&) = delete;

    /// Replaces `packet` with the next one of any stream. False at the end of a pipe or a file.
    [[nodiscard]] bool read(AVPacket& packet);

    [[nodiscard]] AVFormatContext& format() const { return *format_; }
    [[nodiscard]] AVStream& video() const { return *video_; }

    /// Whether it has an end, after which there is nothing to reconnect to.
    [[nodiscard]] bool is_finite() const { return finite_; }

    /// When the first data came.
    [[nodiscard]] WallTime opened() const { return opened_; }

    /// Seconds spent waiting for data since then. None for a file, which is never live, however
    /// slow its disk.
    [[nodiscard]] double listened() const { return is_file_ ? 0 : listened_; }

private:
    static int is_interrupted(void* self);
    static int read_pipe(void* self, std::uint8_t* buffer, int size);
    static std::int64_t seek_file(void* self, std::int64_t offset, int whence);
    static int open_listed(AVFormatContext* format, AVIOContext** bytes, const char* url, int flags,
                           AVDictionary** options);

    void open_rtsp();
    void open_http();
    void open_pipe();
    void open_container(AVIOContext& bytes, const std::string& address);
    void open_format(AVFormatContext* format, const std::string& address,
                     const AVInputFormat* container, Dictionary& options);
    void find_video();
    void set_tls_options(AVDictionary** options) const;

    /// Starts a wait for the source.
    void begin_waiting() { waiting_ = {}; }
    [[noreturn]] void fail(int status) const;

    const LiveSource& source_;
    double timeout_;
    Stopwatch waiting_;
    double listened_ = 0;
    double listened_at_video_ = 0;
    bool has_read_ = false;
    bool has_stalled_ = false;
    bool finite_ = false;
    bool is_file_ = false;
    WallTime opened_;
    AVFormatContext* bar_redirects_of_ = nullptr;
    decltype(AVFormatContext::io_open) usual_open_ = nullptr;

    Descriptor pipe_;
    OwnBytesPtr pipe_bytes_;
    std::unique_ptr<AVIOContext, Free<avio_closep>> web_bytes_;
    InputFormatPtr format_;
    AVStream* video_ = nullptr;
};

}  // namespace keyreel::media
