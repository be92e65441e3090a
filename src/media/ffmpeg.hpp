#pragma once

// FFmpeg's headers and an owner for each of its types. Only src/media includes this.

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavcodec/bsf.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

#include <atomic>
#include <memory>
#include <new>
#include <string>

namespace keyreel::media {

/// Frees through one of FFmpeg's functions, whether it takes the pointer or its address.
template <auto free_function>
struct Free {
    template <class T>
    void operator()(T* object) const {
        if constexpr (requires { free_function(&object); }) {
            free_function(&object);
        } else {
            free_function(object);
        }
    }
};

inline void free_scaler(SwsContext* scaler) { sws_freeContext(scaler); }

using FramePtr = std::unique_ptr<AVFrame, Free<av_frame_free>>;
using PacketPtr = std::unique_ptr<AVPacket, Free<av_packet_free>>;
using CodecPtr = std::unique_ptr<AVCodecContext, Free<avcodec_free_context>>;
using ParametersPtr = std::unique_ptr<AVCodecParameters, Free<avcodec_parameters_free>>;
using ParserPtr = std::unique_ptr<AVCodecParserContext, Free<av_parser_close>>;
using PacketFilterPtr = std::unique_ptr<AVBSFContext, Free<av_bsf_free>>;
using InputFormatPtr = std::unique_ptr<AVFormatContext, Free<avformat_close_input>>;
using ScalerPtr = std::unique_ptr<SwsContext, Free<free_scaler>>;

/// Passes on the result of an FFmpeg allocator, or throws std::bad_alloc for a null one.
template <class T>
T* allocated(T* object) {
    if (object == nullptr) throw std::bad_alloc();
    return object;
}

/// For calls that can only fail for want of memory.
inline void require_memory(int status) {
    if (status < 0) throw std::bad_alloc();
}

[[nodiscard]] inline FramePtr make_frame() { return FramePtr(allocated(av_frame_alloc())); }
[[nodiscard]] inline PacketPtr make_packet() { return PacketPtr(allocated(av_packet_alloc())); }

/// A frame with room for a picture, padded as FFmpeg's vector code needs.
[[nodiscard]] FramePtr make_frame(int width, int height, AVPixelFormat format);

/// A codec context, not yet opened, for a stream with these parameters.
[[nodiscard]] CodecPtr make_codec(const AVCodec* codec, const AVCodecParameters& parameters);

[[nodiscard]] ParametersPtr copy_of(const AVCodecParameters& parameters);

/// FFmpeg's words for a negative status.
[[nodiscard]] std::string error_text(int status);

/// Options for an FFmpeg call that opens something.
class Dictionary {
public:
    Dictionary() = default;
    Dictionary(const Dictionary&) = delete;
    Dictionary& operator=(const Dictionary&) = delete;
    ~Dictionary() { av_dict_free(&entries_); }

    void set(const char* key, const char* value) { av_dict_set(&entries_, key, value, 0); }
    [[nodiscard]] AVDictionary** address() { return &entries_; }

private:
    AVDictionary* entries_ = nullptr;
};

/// Some demuxers and decoders step over damage and tell only the log. Point a format or
/// codec context's `opaque` at one of these to learn of it.
struct DamageFlag {
    std::atomic<bool> raised = false;

    /// Whether damage was logged since the last call.
    [[nodiscard]] bool take() { return raised.exchange(false); }
};

/// Keeps FFmpeg's log, which can hold passwords, off stderr and feeds the DamageFlags.
/// Call it before any other FFmpeg function.
void capture_log();

}  // namespace keyreel::media
