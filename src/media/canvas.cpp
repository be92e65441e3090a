#include "media/canvas.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <string>

#include "keyreel/error.hpp"
#include "media/convert.hpp"
#include "media/deinterlace.hpp"
#include "media/orientation.hpp"
#include "media/srgb.hpp"

extern "C" {
#include <libavutil/csp.h>
}

namespace keyreel::media {
namespace {

constexpr AVPixelFormat pixel_format = AV_PIX_FMT_YUV420P;

int even(int side) { return std::max(side & ~1, 2); }

bool is_rgb(const AVFrame& frame) {
    const auto flags = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format))->flags;
    return (flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) != 0;
}

/// The frame's matrix, if it is one that swscale knows.
AVColorSpace matrix_of(const AVFrame& frame) {
    constexpr std::array known{AVCOL_SPC_BT709,     AVCOL_SPC_FCC,       AVCOL_SPC_BT470BG,
                               AVCOL_SPC_SMPTE170M, AVCOL_SPC_SMPTE240M, AVCOL_SPC_BT2020_NCL};
    return std::ranges::find(known, frame.colorspace) != known.end() ? frame.colorspace
                                                                     : AVCOL_SPC_UNSPECIFIED;
}

/// The largest even size with the shape of `shown` that fits into `room`.
Size fit(Size shown, Size room) {
    const double scale = std::min(1.0 * room.width / shown.width, 1.0 * room.height / shown.height);
    const auto side = [&](int length, int most) {
        const auto scaled = static_cast<int>(std::lround(length * scale));
        return scaled + 2 >= most ? most : even(scaled);
    };
    return {side(shown.width, room.width), side(shown.height, room.height)};
}

/// Shares the pixels of `source`, and keeps none of what its codec noted, which would steer the
/// scaler and the encoder. An odd last row or column is cut off if that gives `size`.
FramePtr bare(const AVFrame& source, Size size) {
    FramePtr frame(allocated(av_frame_clone(&source)));
    av_frame_side_data_free(&frame->side_data, &frame->nb_side_data);
    frame->flags = 0;
    frame->pict_type = AV_PICTURE_TYPE_NONE;
    frame->sample_aspect_ratio = {1, 1};
    frame->colorspace = matrix_of(source);
    frame->color_primaries = AVCOL_PRI_UNSPECIFIED;
    frame->color_trc = AVCOL_TRC_UNSPECIFIED;
    if ((source.width & ~1) == size.width && (source.height & ~1) == size.height) {
        frame->width = size.width;
        frame->height = size.height;
    }
    return frame;
}

FramePtr to_yuv(const AVFrame& source, Size size, AVColorSpace matrix) {
    FramePtr frame = bare(source, size);
    // Where either matrix is unknown, nothing says that they differ.
    if (!is_rgb(*frame) &&
        (matrix == AVCOL_SPC_UNSPECIFIED || frame->colorspace == AVCOL_SPC_UNSPECIFIED)) {
        frame->colorspace = matrix;
    }
    if (frame->format == pixel_format && frame->width == size.width &&
        frame->height == size.height && !is_full_range(*frame) && frame->colorspace == matrix) {
        return frame;
    }
    thread_local const ScalerPtr scaler(allocated(sws_alloc_context()));
    scaler->flags = SWS_BICUBIC;
    FramePtr result = make_frame(size.width, size.height, pixel_format);
    result->color_range = AVCOL_RANGE_MPEG;
    result->colorspace = matrix;
    result->chroma_location = frame->chroma_location;
    result->sample_aspect_ratio = {1, 1};
    const int status = sws_scale_frame(scaler.get(), result.get(), frame.get());
    if (status < 0) throw InputError("a picture cannot be converted: " + error_text(status));
    return result;
}

/// Copies a plane in squares, so that one that is read by columns stays in the cache.
void copy_plane(Orientation::Walk from, Size size, std::uint8_t* to, std::ptrdiff_t stride) {
    constexpr int side = 32;
    for (int top = 0; top < size.height; top += side) {
        for (int left = 0; left < size.width; left += side) {
            const int right = std::min(left + side, size.width);
            for (int y = top; y < std::min(top + side, size.height); ++y) {
                const std::uint8_t* line = from.corner + (from.down * y);
                for (int x = left; x < right; ++x) to[(stride * y) + x] = line[from.right * x];
            }
        }
    }
}

/// `picture`, turned upright, in the middle of a black frame of `size`.
FramePtr mount(const AVFrame& picture, Orientation orientation, Size size) {
    constexpr std::array black{16, 128, 128};
    FramePtr result = make_frame(size.width, size.height, pixel_format);
    result->sample_aspect_ratio = {1, 1};
    const Size whole = orientation.turn({picture.width, picture.height});
    for (int plane = 0; plane < 3; ++plane) {
        const std::ptrdiff_t stride = result->linesize[plane];
        std::memset(result->data[plane], black[plane], stride * plane_size(*result, plane).height);
        const int samples_per_block = plane == 0 ? 2 : 1;
        const int left = (size.width - whole.width) / 4 * samples_per_block;
        const int top = (size.height - whole.height) / 4 * samples_per_block;
        const Size shown = orientation.turn(plane_size(picture, plane));
        copy_plane(orientation.walk(picture, plane, 1, shown), shown,
                   result->data[plane] + (stride * top) + left, stride);
    }
    return result;
}

}  // namespace

Canvas::Canvas(const Frame& frame) : size(display_size(frame)) {
    size = {even(size.width), even(size.height)};
    const AVFrame& picture = *frame.picture;
    if (is_rgb(picture) || exceeds_srgb(picture)) return;
    // Players guess the colours of untagged video, and should guess the same as for the source.
    matrix = matrix_of(picture);
    const bool has_primaries = av_csp_primaries_desc_from_id(picture.color_primaries) != nullptr;
    primaries = has_primaries ? picture.color_primaries : AVCOL_PRI_UNSPECIFIED;
    if (av_csp_trc_func_from_id(picture.color_trc) != nullptr) transfer = picture.color_trc;
}

FramePtr Canvas::paint(const Frame& frame) const {
    const AVFrame* picture = frame.picture.get();
    const Orientation orientation = orientation_of(*picture);
    const Size shown = fit(display_size(frame), size);
    const Size coded = orientation.turn(shown);

    FramePtr made;
    if ((picture->flags & AV_FRAME_FLAG_INTERLACED) != 0) {
        made = deinterlace(*picture);
        picture = made.get();
    }
    if (exceeds_srgb(*picture)) {
        made = to_srgb(*picture, coded);
        picture = made.get();
    }
    made = to_yuv(*picture, coded, matrix);
    const bool fills = shown.width == size.width && shown.height == size.height;
    return orientation.is_upright() && fills ? std::move(made) : mount(*made, orientation, size);
}

Encoder Canvas::make_encoder(const std::filesystem::path& file, AVRational base,
                             TimeBase frame_length, int threads) const {
    return {file, "libx264", [&](AVCodecContext& codec, Dictionary& options) {
                codec.width = size.width;
                codec.height = size.height;
                codec.sample_aspect_ratio = {1, 1};
                codec.time_base = base;
                codec.framerate = {frame_length.den, frame_length.num};
                codec.pix_fmt = pixel_format;
                codec.color_range = AVCOL_RANGE_MPEG;
                codec.colorspace = matrix;
                codec.color_primaries = primaries;
                codec.color_trc = transfer;
                // As x264 would choose for that many cores: its threads wait for one another.
                codec.thread_count = threads * 3 / 2;
                codec.thread_type = FF_THREAD_FRAME;
                options.set("preset", "veryfast");
                options.set("crf", "21");
                options.set("forced-idr", "1");
            }};
}

}  // namespace keyreel::media
