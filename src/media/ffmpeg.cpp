#include "media/ffmpeg.hpp"

#include <array>
#include <cstdarg>
#include <mutex>
#include <string_view>

namespace keyreel::media {
namespace {

/// The HEVC and JPEG decoders conceal nothing and flag no frame; these lines are their only signs.
bool tells_of_lost_picture(std::string_view message, va_list arguments) {
    constexpr int first_type_without_picture = 32;
    if (message.starts_with("error y=%d x=%d")) return true;
    return message.starts_with("Skipping invalid undecodable NALU: %d") &&
           va_arg(arguments, int) < first_type_without_picture;
}

void on_log(void* context, int level, const char* message, va_list arguments) {
    if (context == nullptr || level > AV_LOG_WARNING) return;
    const AVClass* kind = *static_cast<const AVClass**>(context);
    void* flag = nullptr;
    if (kind == avformat_get_class() && level <= AV_LOG_ERROR) {
        flag = static_cast<AVFormatContext*>(context)->opaque;
    } else if (kind == avcodec_get_class() && tells_of_lost_picture(message, arguments)) {
        flag = static_cast<AVCodecContext*>(context)->opaque;
    }
    if (flag != nullptr) static_cast<DamageFlag*>(flag)->raised = true;
}

}  // namespace

FramePtr make_frame(int width, int height, AVPixelFormat format) {
    FramePtr frame = make_frame();
    frame->width = width;
    frame->height = height;
    frame->format = format;
    require_memory(av_frame_get_buffer(frame.get(), 0));
    return frame;
}

CodecPtr make_codec(const AVCodec* codec, const AVCodecParameters& parameters) {
    CodecPtr context(allocated(avcodec_alloc_context3(codec)));
    require_memory(avcodec_parameters_to_context(context.get(), &parameters));
    return context;
}

ParametersPtr copy_of(const AVCodecParameters& parameters) {
    ParametersPtr copy(allocated(avcodec_parameters_alloc()));
    require_memory(avcodec_parameters_copy(copy.get(), &parameters));
    return copy;
}

std::string error_text(int status) {
    std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
    av_strerror(status, text.data(), text.size());
    return text.data();
}

void capture_log() {
    static std::once_flag once;
    std::call_once(once, [] { av_log_set_callback(on_log); });
}

}  // namespace keyreel::media
