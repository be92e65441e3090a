#include "media/demuxer.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <span>
#include <tuple>

#include "keyreel/error.hpp"

namespace keyreel::media {
namespace {

constexpr int buffer_size = 32 << 10;
constexpr const char* not_video = "not a video, or in a format that keyreel cannot read";

/// Formats whose content is a list of other files or hosts.
bool is_playlist(std::string_view format) {
    constexpr std::array names{"concat", "hls", "dash", "imf", "sdp", "vobsub", "avisynth"};
    return std::ranges::find(names, format) != names.end();
}

/// FFmpeg draws text files as video.
bool is_text_art(AVCodecID codec) {
    return codec == AV_CODEC_ID_ANSI || codec == AV_CODEC_ID_BINTEXT || codec == AV_CODEC_ID_XBIN ||
           codec == AV_CODEC_ID_IDF;
}

int refuse_open(AVFormatContext* /*format*/, AVIOContext** /*bytes*/, const char* /*url*/,
                int /*flags*/, AVDictionary** /*options*/) {
    return AVERROR(EPERM);
}

}  // namespace

void Demuxer::CloseBytes::operator()(AVIOContext* bytes) const {
    av_free(bytes->buffer);
    avio_context_free(&bytes);
}

int Demuxer::read_bytes(void* self, std::uint8_t* buffer, int size) {
    auto& demuxer = *static_cast<Demuxer*>(self);
    const auto count = demuxer.input_.read(demuxer.offset_, std::span(buffer, size));
    if (count > 0) demuxer.offset_ += count;
    return count == 0 ? AVERROR_EOF : static_cast<int>(count);
}

std::int64_t Demuxer::seek_bytes(void* self, std::int64_t offset, int whence) {
    auto& demuxer = *static_cast<Demuxer*>(self);
    if (whence == AVSEEK_SIZE) return demuxer.input_.size();
    if (whence != SEEK_SET || offset < 0) return AVERROR(EINVAL);
    return demuxer.offset_ = offset;
}

Demuxer::Demuxer(const Input& input) : input_(input) {
    auto* buffer = static_cast<std::uint8_t*>(allocated(av_malloc(buffer_size)));
    bytes_.reset(allocated(
        avio_alloc_context(buffer, buffer_size, 0, this, read_bytes, nullptr, seek_bytes)));
    open(probe());

    // Looking into the streams decodes pictures. MP4 and Matroska headers make that needless.
    video_ = pick_video();
    const bool described = (is_format("mov") || is_format("matroska")) && video_ != nullptr &&
                           video_->codecpar->width > 0;
    if (!described) {
        (void)avformat_find_stream_info(format_.get(), nullptr);
        video_ = pick_video();
        (void)damage_.take();  // What it met lies further on.
    }
    if (video_ == nullptr) {
        if (audio_streams().empty()) input_.fail(not_video);
        throw AudioOnlyError(input_.name() + ": audio only: there is no video in it");
    }
}

const AVInputFormat* Demuxer::probe() {
    const AVInputFormat* container = nullptr;
    const int status =
        av_probe_input_buffer2(bytes_.get(), &container, input_.address().c_str(), nullptr, 0, 0);

    // FFmpeg knows an HLS list only under its usual names.
    constexpr std::string_view list_mark = "#EXTM3U";
    std::array<std::uint8_t, list_mark.size()> start{};
    if (input_.read(0, start) > 0 && std::ranges::equal(start, list_mark)) {
        container = av_find_input_format("hls");
    }
    if (container == nullptr) {
        input_.fail(status == AVERROR_INVALIDDATA ? not_video : error_text(status));
    }
    if (is_playlist(container->name) && !input_.allows_playlists()) {
        input_.fail("a playlist, which names other files or hosts; --allow-playlists opens them");
    }
    return container;
}

void Demuxer::open(const AVInputFormat* container) {
    AVFormatContext* format = allocated(avformat_alloc_context());
    format->pb = bytes_.get();
    format->opaque = &damage_;
    Dictionary options;
    if (!input_.allows_playlists()) {
        // Two locks for a format that is_playlist() doesn't know: demuxers open by either way.
        format->io_open = refuse_open;
        options.set("protocol_whitelist", "none");
    } else if (is_url(input_.address())) {
        options.set("protocol_whitelist", "http,https,tcp,tls,httpproxy,crypto");
    } else {
        options.set("protocol_whitelist", "file,http,https,tcp,tls,httpproxy,crypto");
        options.set("safe", "0");
    }
    const int status =
        avformat_open_input(&format, input_.address().c_str(), container, options.address());
    format_.reset(format);
    if (status >= 0) return;
    if (status != AVERROR_INVALIDDATA && status != AVERROR_EOF) input_.fail(error_text(status));
    input_.fail("not a video, or its header is damaged or was never written");
}

AVStream* Demuxer::pick_video() const {
    const auto rank = [](const AVStream* stream) {
        return std::tuple((stream->disposition & AV_DISPOSITION_STILL_IMAGE) == 0,
                          (stream->disposition & AV_DISPOSITION_DEFAULT) != 0,
                          std::int64_t{stream->codecpar->width} * stream->codecpar->height);
    };
    AVStream* best = nullptr;
    for (AVStream* stream : std::span(format_->streams, format_->nb_streams)) {
        const bool is_video = stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
                              (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0 &&
                              !is_text_art(stream->codecpar->codec_id);
        if (is_video && (best == nullptr || rank(stream) > rank(best))) best = stream;
    }
    return best;
}

std::vector<AVStream*> Demuxer::audio_streams() const {
    std::vector<AVStream*> streams;
    for (AVStream* stream : std::span(format_->streams, format_->nb_streams)) {
        if (stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO) streams.push_back(stream);
    }
    return streams;
}

bool Demuxer::read(AVPacket& packet) {
    av_packet_unref(&packet);
    // Some demuxers fail on a damaged packet and find the next one when asked again.
    constexpr int most_failures = 1000;
    for (int failures = 0; failures < most_failures; ++failures) {
        const int status = av_read_frame(format_.get(), &packet);
        if (status >= 0) return true;
        if (bytes_->error < 0) input_.fail(error_text(bytes_->error));
        if (status == AVERROR_EOF) break;
        if (status != AVERROR(EAGAIN)) damage_.raised = true;
    }
    return false;
}

void Demuxer::keep_only(int stream_index) {
    for (AVStream* stream : std::span(format_->streams, format_->nb_streams)) {
        if (stream->index != stream_index) stream->discard = AVDISCARD_ALL;
    }
}

bool Demuxer::is_format(std::string_view name) const {
    const std::string_view names = format_->iformat->name;
    return names.substr(0, names.find(',')) == name;
}

double Demuxer::share_read() const {
    return std::min(1.0, static_cast<double>(offset_) / static_cast<double>(input_.size()));
}

}  // namespace keyreel::media
