#include "media/container.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cerrno>
#include <span>
#include <tuple>

#include "media/input.hpp"

extern "C" {
#include <libavutil/intreadwrite.h>
}

namespace keyreel::media {
namespace {

/// FFmpeg draws text files as video.
bool is_text_art(AVCodecID codec) {
    return codec == AV_CODEC_ID_ANSI || codec == AV_CODEC_ID_BINTEXT || codec == AV_CODEC_ID_XBIN ||
           codec == AV_CODEC_ID_IDF;
}

int refuse_open(AVFormatContext* /*format*/, AVIOContext** /*bytes*/, const char* /*url*/,
                int /*flags*/, AVDictionary** /*options*/) {
    return AVERROR(EPERM);
}

/// FFmpeg checks no certificate of what a playlist names, unless it is told to at each opening.
int open_verified(AVFormatContext* format, AVIOContext** bytes, const char* url, int flags,
                  AVDictionary** options) {
    static const auto usual_open = [] {
        AVFormatContext* fresh = avformat_alloc_context();
        const auto open = fresh != nullptr ? fresh->io_open : refuse_open;
        avformat_free_context(fresh);
        return open;
    }();
    Dictionary none;
    if (options == nullptr) options = none.address();
    av_dict_set(options, "tls_verify", "1", 0);
    return usual_open(format, bytes, url, flags, options);
}

}  // namespace

void FreeOwnBytes::operator()(AVIOContext* bytes) const {
    av_free(bytes->buffer);
    avio_context_free(&bytes);
}

OwnBytesPtr make_bytes(void* self, int (*read)(void*, std::uint8_t*, int),
                       std::int64_t (*seek)(void*, std::int64_t, int)) {
    constexpr int buffer_size = 32 << 10;
    auto* buffer = static_cast<std::uint8_t*>(allocated(av_malloc(buffer_size)));
    return OwnBytesPtr(
        allocated(avio_alloc_context(buffer, buffer_size, 0, self, read, nullptr, seek)));
}

int probe_container(AVIOContext& bytes, const std::string& address,
                    const AVInputFormat*& container) {
    const int status = av_probe_input_buffer2(&bytes, &container, address.c_str(), nullptr, 0, 0);
    // FFmpeg knows an HLS list only under its usual names. What it probed is still in the buffer.
    const std::string_view start(reinterpret_cast<const char*>(bytes.buf_ptr),
                                 bytes.buf_end - bytes.buf_ptr);
    if (start.starts_with("#EXTM3U")) container = av_find_input_format("hls");
    return container == nullptr ? status : 0;
}

bool is_playlist(const AVInputFormat& container) {
    constexpr std::array names{"concat", "hls", "dash", "imf", "sdp", "vobsub", "avisynth"};
    return std::ranges::find(names, std::string_view(container.name)) != names.end();
}

bool is_image_format(const AVInputFormat& container) {
    const std::string_view name = container.name;
    return name.ends_with("_pipe") || name.starts_with("image2");
}

void confine(AVFormatContext& format, Dictionary& options, const std::string& address,
             bool allow_playlists) {
    format.io_open = allow_playlists ? open_verified : refuse_open;
    if (!allow_playlists) {
        // Two locks for a format that is_playlist() doesn't know: demuxers open by either way.
        options.set("protocol_whitelist", "none");
    } else if (is_url(address)) {
        options.set("protocol_whitelist", fmt::format("{},crypto", web_protocols).c_str());
    } else {
        options.set("protocol_whitelist", fmt::format("file,{},crypto", web_protocols).c_str());
        options.set("safe", "0");
    }
}

AVStream* pick_video(const AVFormatContext& format) {
    const auto rank = [](const AVStream* stream) {
        return std::tuple((stream->disposition & AV_DISPOSITION_STILL_IMAGE) == 0,
                          (stream->disposition & AV_DISPOSITION_DEFAULT) != 0,
                          std::int64_t{stream->codecpar->width} * stream->codecpar->height);
    };
    AVStream* best = nullptr;
    for (AVStream* stream : std::span(format.streams, format.nb_streams)) {
        const bool is_video = stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
                              (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0 &&
                              !is_text_art(stream->codecpar->codec_id);
        if (is_video && (best == nullptr || rank(stream) > rank(best))) best = stream;
    }
    return best;
}

std::string why_undecodable(const AVCodecParameters& parameters) {
    if (avcodec_find_decoder(parameters.codec_id) == nullptr) {
        const bool known = parameters.codec_id != AV_CODEC_ID_NONE;
        std::array<char, AV_FOURCC_MAX_STRING_SIZE> tag{};
        return fmt::format("its video codec ({}) is not supported",
                           known ? avcodec_get_name(parameters.codec_id)
                                 : av_fourcc_make_string(tag.data(), parameters.codec_tag));
    }
    if (std::max(parameters.width, parameters.height) > max_picture_side) {
        return fmt::format("its pictures are {}x{}; the limit is {} pixels a side",
                           parameters.width, parameters.height, max_picture_side);
    }
    return "";
}

Margins container_crop(const AVCodecParameters& parameters) {
    const AVPacketSideData* crop = av_packet_side_data_get(
        parameters.coded_side_data, parameters.nb_coded_side_data, AV_PKT_DATA_FRAME_CROPPING);
    if (crop == nullptr || crop->size < 16) return {};
    const auto margin = [&](std::ptrdiff_t place) {
        const std::uint32_t pixels = AV_RL32(crop->data + (4 * place));
        return static_cast<int>(std::min<std::uint32_t>(pixels, max_picture_side));
    };
    return {margin(0), margin(1), margin(2), margin(3)};
}

void apply_container_shape(AVFrame& picture, const AVCodecParameters& parameters) {
    if (parameters.sample_aspect_ratio.num > 0) {
        picture.sample_aspect_ratio = parameters.sample_aspect_ratio;
    }
    const Margins crop = container_crop(parameters);
    if (crop.top + crop.bottom + crop.left + crop.right == 0) return;
    picture.crop_top = crop.top;
    picture.crop_bottom = crop.bottom;
    picture.crop_left = crop.left;
    picture.crop_right = crop.right;
    (void)av_frame_apply_cropping(&picture, AV_FRAME_CROP_UNALIGNED);
}

}  // namespace keyreel::media
