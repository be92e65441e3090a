#include "media/convert.hpp"

#include <fmt/format.h>
#include <string_view>

#include "keyreel/error.hpp"

namespace keyreel::media {
namespace {

const AVPixFmtDescriptor& describe(const AVFrame& frame) {
    return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
}

}  // namespace

bool is_full_range(const AVFrame& frame) {
    return frame.color_range == AVCOL_RANGE_JPEG ||
           std::string_view(describe(frame).name).starts_with("yuvj");
}

bool is_planar_yuv(const AVFrame& frame) {
    const AVPixFmtDescriptor& format = describe(frame);
    constexpr auto other_kinds = AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_BE | AV_PIX_FMT_FLAG_FLOAT;
    return (format.flags & other_kinds) == 0 && format.nb_components >= 3 &&
           format.comp[2].plane == 2 && format.comp[0].shift == 0;
}

Size plane_size(const AVFrame& frame, int component) {
    if (component == 0) return {frame.width, frame.height};
    return {AV_CEIL_RSHIFT(frame.width, describe(frame).log2_chroma_w),
            AV_CEIL_RSHIFT(frame.height, describe(frame).log2_chroma_h)};
}

int bit_depth(const AVFrame& frame) { return describe(frame).comp[0].depth; }

FramePtr convert(const AVFrame& source, Size size, AVPixelFormat format, int filter) {
    // Setting a scaler up costs as much as converting a small frame.
    thread_local ScalerPtr scaler;
    scaler.reset(sws_getCachedContext(scaler.release(), source.width, source.height,
                                      static_cast<AVPixelFormat>(source.format), size.width,
                                      size.height, format, filter, nullptr, nullptr, nullptr));
    if (!scaler) {
        throw InputError(fmt::format("pictures in {} cannot be converted", describe(source).name));
    }
    const int* matrix = sws_getCoefficients(source.colorspace);
    constexpr int unity = 1 << 16;
    sws_setColorspaceDetails(scaler.get(), matrix, is_full_range(source) ? 1 : 0, matrix, 1, 0,
                             unity, unity);

    FramePtr result = make_frame(size.width, size.height, format);
    result->color_range = AVCOL_RANGE_JPEG;
    sws_scale(scaler.get(), source.data, source.linesize, 0, source.height, result->data,
              result->linesize);
    return result;
}

}  // namespace keyreel::media
