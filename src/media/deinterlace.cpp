// libavfilter's deinterlacers need the neighbouring frames, and loading that library would add
// 12 ms to every start.

#include "media/deinterlace.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "media/convert.hpp"

namespace keyreel::media {
namespace {

/// Rewrites the combed samples in every second row, from `first_row` on.
template <class Sample>
void mend_plane(std::uint8_t* data, std::ptrdiff_t stride, Size size, int depth, int first_row) {
    const int noise = 3 << (depth - 8);
    const int peak = (1 << depth) - 1;
    const auto row = [&](int y) {
        while (y < 0) y += 2;
        while (y >= size.height) y -= 2;
        return reinterpret_cast<Sample*>(data + (stride * y));
    };
    // Combing is a zigzag over five rows; a thin line in a still picture bends fewer.
    const auto find_combing = [&](int y, std::vector<std::uint8_t>& combed) {
        const Sample *a = row(y - 2), *b = row(y - 1), *c = row(y), *d = row(y + 1),
                     *e = row(y + 2);
        for (int x = 0; x < size.width; ++x) {
            const int over = std::min(c[x], std::max(a[x], e[x])) - std::max(b[x], d[x]);
            const int under = std::min(b[x], d[x]) - std::max(c[x], std::min(a[x], e[x]));
            combed[x + 1] = std::max(over, under) > noise ? 1 : 0;
        }
    };

    std::vector<std::uint8_t> combed(size.width + 2);
    std::vector<std::uint8_t> combed_next = combed;
    find_combing(first_row, combed_next);
    for (int y = first_row; y < size.height; y += 2) {
        combed.swap(combed_next);
        find_combing(y + 2, combed_next);
        const Sample *a = row(y - 3), *b = row(y - 1), *d = row(y + 1), *e = row(y + 3);
        Sample* line = row(y);
        for (int x = 0; x < size.width; ++x) {
            if ((combed[x] | combed[x + 1] | combed[x + 2] | combed_next[x + 1]) == 0) continue;
            const int cubic = ((9 * (b[x] + d[x])) - a[x] - e[x] + 8) / 16;
            line[x] = static_cast<Sample>(std::clamp(cubic, 0, peak));
        }
    }
}

}  // namespace

FramePtr deinterlace(const AVFrame& woven) {
    FramePtr frame(allocated(av_frame_clone(&woven)));
    if (is_planar_yuv(woven)) {
        require_memory(av_frame_make_writable(frame.get()));
    } else {
        frame = convert(woven, {woven.width, woven.height}, AV_PIX_FMT_YUV444P, SWS_BICUBIC);
        require_memory(av_frame_copy_props(frame.get(), &woven));
        frame->color_range = AVCOL_RANGE_JPEG;
    }
    const int depth = bit_depth(*frame);
    const int first_row = (woven.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST) != 0 ? 1 : 0;
    for (int component = 0; component < 3; ++component) {
        const Size size = plane_size(*frame, component);
        if (size.height < 2) continue;
        const auto mend = depth > 8 ? mend_plane<std::uint16_t> : mend_plane<std::uint8_t>;
        mend(frame->data[component], frame->linesize[component], size, depth, first_row);
    }
    return frame;
}

}  // namespace keyreel::media
