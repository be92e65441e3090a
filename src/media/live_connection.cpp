#include "media/live_connection.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fmt/format.h>
#include <cerrno>
#include <limits>
#include <utility>

#include "media/live_clock.hpp"

namespace keyreel::media {
namespace {

using Prospect = LiveError::Kind;

/// What FFmpeg's `status` means for a connection that is being opened to `source`.
LiveError opening_error(int status, const LiveSource& source) {
    const bool is_rtsp = source.address.kind == LiveAddress::Kind::rtsp;
    switch (status) {
        case AVERROR_HTTP_UNAUTHORIZED:
        case AVERROR_HTTP_FORBIDDEN:
            return {Prospect::login, "the server refused the user name or password"};
        case AVERROR_HTTP_NOT_FOUND:
            // An RTSP relay says so until its camera has connected.
            return {is_rtsp ? Prospect::passing : Prospect::lasting,
                    "the server has no stream at this path"};
        case AVERROR_HTTP_BAD_REQUEST:
        case AVERROR_HTTP_OTHER_4XX:
            return {Prospect::lasting, "the server refused the request"};
        case AVERROR_INVALIDDATA:
            // A camera that boots, or a port forwarded to one that is off, hangs up unasked.
            if (is_rtsp) return {Prospect::passing, "the server hangs up, or does not speak RTSP"};
            return {Prospect::lasting, not_video};
        case AVERROR(EINVAL):
            if (!is_rtsp || source.allow_playlists) return {Prospect::lasting, error_text(status)};
            return {Prospect::lasting,
                    "the server redirects; name the final URL, or give --allow-playlists"};
        case AVERROR(EIO):
            return {Prospect::lasting,
                    "the host is unknown, its certificate is not trusted (see --ca-file), or it "
                    "redirects (see --allow-playlists)"};
        default:
            return {Prospect::passing, error_text(status)};
    }
}

}  // namespace

LiveConnection::LiveConnection(const LiveSource& source)
    : source_(source), timeout_(source.timeout) {
    capture_log();
    switch (source.address.kind) {
        case LiveAddress::Kind::rtsp:
            open_rtsp();
            break;
        case LiveAddress::Kind::http:
            open_http();
            break;
        case LiveAddress::Kind::pipe:
            open_pipe();
            break;
    }
    find_video();
}

int LiveConnection::is_interrupted(void* self) {
    auto& connection = *static_cast<LiveConnection*>(self);
    // FFmpeg follows an RTSP redirect unasked. It first calls here when the connection that the
    // user named has passed its list of protocols, so emptying the list bars only further ones.
    if (AVFormatContext* format = std::exchange(connection.bar_redirects_of_, nullptr)) {
        *format->protocol_whitelist = '\0';
    }
    const double silent_for =
        connection.listened_ - connection.listened_at_video_ + connection.waiting_.seconds();
    connection.has_stalled_ |= silent_for > connection.timeout_;
    return connection.source_.stop.stop_requested() || connection.has_stalled_ ? 1 : 0;
}

int LiveConnection::read_pipe(void* self, std::uint8_t* buffer, int size) {
    constexpr int check_milliseconds = 50;
    pollfd pipe{.fd = static_cast<LiveConnection*>(self)->pipe_.get(), .events = POLLIN};
    while (is_interrupted(self) == 0) {
        if (poll(&pipe, 1, check_milliseconds) <= 0) continue;
        const auto count = ::read(pipe.fd, buffer, size);
        if (count >= 0) return count == 0 ? AVERROR_EOF : static_cast<int>(count);
        if (errno != EAGAIN && errno != EINTR) return AVERROR(errno);
    }
    return AVERROR_EXIT;
}

std::int64_t LiveConnection::seek_file(void* self, std::int64_t offset, int whence) {
    if (whence == AVSEEK_SIZE) return AVERROR(ENOSYS);  // FFmpeg then seeks to the end.
    const auto place = lseek(static_cast<LiveConnection*>(self)->pipe_.get(), offset, whence);
    return place < 0 ? AVERROR(errno) : place;
}

/// FFmpeg hands no TLS options on to what a playlist names.
int LiveConnection::open_listed(AVFormatContext* format, AVIOContext** bytes, const char* url,
                                int flags, AVDictionary** options) {
    const auto& connection = *static_cast<LiveConnection*>(format->interrupt_callback.opaque);
    Dictionary none;
    if (options == nullptr) options = none.address();
    connection.set_tls_options(options);
    return connection.usual_open_(format, bytes, url, flags, options);
}

void LiveConnection::set_tls_options(AVDictionary** options) const {
    av_dict_set(options, "tls_verify", "1", 0);
    if (!source_.ca_file.empty()) av_dict_set(options, "ca_file", source_.ca_file.c_str(), 0);
}

void LiveConnection::open_rtsp() {
    Dictionary options;
    set_tls_options(options.address());
    options.set("protocol_whitelist", "tcp,tls");
    options.set("rtsp_transport", "tcp");
    options.set("allowed_media_types", "video+audio");
    AVFormatContext* format = allocated(avformat_alloc_context());
    if (!source_.allow_playlists) bar_redirects_of_ = format;
    open_format(format, source_.address.secret, av_find_input_format("rtsp"), options);
    opened_ = wall_time_now();
}

void LiveConnection::open_http() {
    Dictionary options;
    set_tls_options(options.address());
    options.set("protocol_whitelist", web_protocols);
    if (!source_.allow_playlists) options.set("max_redirects", "0");
    const AVIOInterruptCB interrupt{.callback = is_interrupted, .opaque = this};
    AVIOContext* bytes = nullptr;
    const int status = avio_open2(&bytes, source_.address.secret.c_str(), AVIO_FLAG_READ,
                                  &interrupt, options.address());
    web_bytes_.reset(bytes);
    if (status < 0) fail(status);
    finite_ = avio_size(bytes) >= 0;
    open_container(*bytes, source_.address.secret);
    if (is_playlist(*format_->iformat)) {
        finite_ = format_->duration > 0;
        bytes->error = 0;  // How the list ended says nothing of its video.
    }
}

void LiveConnection::open_pipe() {
    timeout_ = std::numeric_limits<double>::infinity();
    finite_ = true;
    const std::string& path = source_.address.secret;
    // Without O_NONBLOCK, opening a FIFO waits for its writer and cannot be stopped.
    pipe_ = Descriptor(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                   : open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    struct stat status{};
    if (!pipe_ || fstat(pipe_.get(), &status) != 0) {
        throw LiveError(Prospect::lasting, last_error().message());
    }
    if (isatty(pipe_.get()) != 0) {
        throw LiveError(Prospect::lasting, "is a terminal; pipe a stream into it");
    }
    is_file_ = S_ISREG(status.st_mode);
    pipe_bytes_ = make_bytes(this, read_pipe, is_file_ ? seek_file : nullptr);
    open_container(*pipe_bytes_, "file:" + path);
}

void LiveConnection::open_container(AVIOContext& bytes, const std::string& address) {
    const AVInputFormat* container = nullptr;
    int status = probe_container(bytes, address, container);
    opened_ = wall_time_now();
    // FFmpeg takes the end of an HTTP answer that stated no length for a fault.
    if (bytes.error == AVERROR(EIO) && web_bytes_) {
        bytes.error = 0;
        status = AVERROR_INVALIDDATA;
    }
    if (bytes.error < 0) fail(bytes.error);
    if (bytes.bytes_read == 0) throw LiveError(Prospect::passing, "it ended before any data came");
    if (container == nullptr) fail(status);
    if (is_playlist(*container)) {
        if (!source_.allow_playlists) throw LiveError(Prospect::lasting, playlist_refused);
        timeout_ *= 4;  // A list grows by several seconds at a time.
    }
    AVFormatContext* format = allocated(avformat_alloc_context());
    format->pb = &bytes;
    Dictionary options;
    confine(*format, options, address, source_.allow_playlists);
    if (source_.allow_playlists) usual_open_ = std::exchange(format->io_open, open_listed);
    options.set("merge_pmt_versions", "1");  // An MPEG-TS that is renumbered stays one stream.
    open_format(format, address, container, options);
}

void LiveConnection::open_format(AVFormatContext* format, const std::string& address,
                                 const AVInputFormat* container, Dictionary& options) {
    format->interrupt_callback = {.callback = is_interrupted, .opaque = this};
    // Events wait while FFmpeg looks into the streams, and the decoder finds out the rest.
    format->max_analyze_duration = std::int64_t{2} * AV_TIME_BASE;
    format->fps_probe_size = 0;
    format->max_index_size = 64 << 10;  // Of key frames to seek to, which nothing here does.
    const int status = avformat_open_input(&format, address.c_str(), container, options.address());
    format_.reset(format);
    bar_redirects_of_ = nullptr;
    if (status == AVERROR_INVALIDDATA && is_playlist(*container) && is_interrupted(this) == 0) {
        throw LiveError(Prospect::lasting,
                        "what its playlist names is missing, not video, or not trusted (see "
                        "--ca-file)");
    }
    if (status < 0) fail(status);
}

void LiveConnection::find_video() {
    begin_waiting();
    // One JPEG tells all about a row of them, and those that it reads lose their times of arrival.
    const AVStream* stated = pick_video(*format_);
    if (format_->nb_streams == 1 && stated != nullptr &&
        stated->codecpar->codec_id == AV_CODEC_ID_MJPEG) {
        format_->max_analyze_duration = 1;
    }
    (void)avformat_find_stream_info(format_.get(), nullptr);
    if (is_interrupted(this) != 0) fail(AVERROR_EXIT);
    listened_ = listened_at_video_ = waiting_.seconds();
    video_ = pick_video(*format_);
    if (video_ == nullptr) {
        const bool has_sound =
            av_find_best_stream(format_.get(), AVMEDIA_TYPE_AUDIO, -1, -1, nullptr, 0) >= 0;
        throw LiveError(Prospect::lasting, has_sound ? only_audio : not_video);
    }
    const std::string cause = why_undecodable(*video_->codecpar);
    if (!cause.empty()) throw LiveError(Prospect::lasting, cause);
}

bool LiveConnection::read(AVPacket& packet) {
    av_packet_unref(&packet);
    begin_waiting();
    // Some demuxers fail on a damaged packet and find the next one when asked again.
    constexpr int most_failures = 1000;
    int status = av_read_frame(format_.get(), &packet);
    for (int failures = 0; status == AVERROR(EAGAIN) ||
                           (status == AVERROR_INVALIDDATA && ++failures < most_failures);) {
        if (is_interrupted(this) != 0) break;
        status = av_read_frame(format_.get(), &packet);
    }
    if (status < 0) {
        // An MP4 whose index came last has nothing to give, and FFmpeg calls that damage.
        const bool at_end = status == AVERROR_EOF || (status == AVERROR_INVALIDDATA && !has_read_);
        if (finite_ && at_end && is_interrupted(this) == 0) return false;
        fail(status);
    }
    has_read_ = true;
    listened_ += waiting_.seconds();
    if (packet.stream_index == video_->index) listened_at_video_ = listened_;
    begin_waiting();
    return true;
}

void LiveConnection::fail(int status) const {
    if (source_.stop.stop_requested()) throw Cancelled();
    if (has_stalled_)
        throw LiveError(Prospect::passing, fmt::format("no video came for {} s", timeout_));
    if (source_.address.kind == LiveAddress::Kind::pipe) {
        const bool unreadable = status == AVERROR_INVALIDDATA || status == AVERROR_EOF;
        if (!unreadable) throw LiveError(Prospect::lasting, error_text(status));
        throw LiveError(Prospect::lasting,
                        has_read_ ? "the rest is damaged or cut off" : not_video);
    }
    const bool closed =
        status == AVERROR_EOF || (status == AVERROR(EIO) && (format_ || web_bytes_));
    if (video_ == nullptr && !closed) throw opening_error(status, source_);
    if (status == AVERROR_INVALIDDATA) throw LiveError(Prospect::passing, "the stream is garbled");
    throw LiveError(Prospect::passing,
                    closed ? "the server closed the connection" : error_text(status));
}

}  // namespace keyreel::media
