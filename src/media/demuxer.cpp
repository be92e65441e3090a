#include "media/demuxer.hpp"

#include <algorithm>
#include <cerrno>
#include <span>

#include "keyreel/error.hpp"

namespace keyreel::media {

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

Demuxer::Demuxer(const Input& input)
    : input_(input), bytes_(make_bytes(this, read_bytes, seek_bytes)) {
    open(probe());

    // Looking into the streams decodes pictures. MP4 and Matroska headers make that needless.
    video_ = pick_video(*format_);
    const bool described = (is_format("mov") || is_format("matroska")) && video_ != nullptr &&
                           video_->codecpar->width > 0;
    if (!described) {
        (void)avformat_find_stream_info(format_.get(), nullptr);
        video_ = pick_video(*format_);
        (void)damage_.take();  // What it met lies further on.
    }
    if (video_ == nullptr) {
        if (audio_streams().empty()) input_.fail(not_video);
        throw AudioOnlyError(input_.name() + ": " + only_audio);
    }
}

const AVInputFormat* Demuxer::probe() {
    const AVInputFormat* container = nullptr;
    const int status = probe_container(*bytes_, input_.address(), container);
    if (container == nullptr) {
        input_.fail(status == AVERROR_INVALIDDATA ? not_video : error_text(status));
    }
    if (is_playlist(*container) && !input_.allows_playlists()) input_.fail(playlist_refused);
    return container;
}

void Demuxer::open(const AVInputFormat* container) {
    AVFormatContext* format = allocated(avformat_alloc_context());
    format->pb = bytes_.get();
    format->opaque = &damage_;
    Dictionary options;
    confine(*format, options, input_.address(), input_.allows_playlists());
    const int status =
        avformat_open_input(&format, input_.address().c_str(), container, options.address());
    format_.reset(format);
    if (status >= 0) return;
    if (status != AVERROR_INVALIDDATA && status != AVERROR_EOF) input_.fail(error_text(status));
    input_.fail("not a video, or its header is damaged or was never written");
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
