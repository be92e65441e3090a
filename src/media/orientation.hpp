#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "core/turn.hpp"
#include "media/ffmpeg.hpp"
#include "media/frame.hpp"

namespace keyreel::media {

/// Turns sizes and pixels.
struct Orientation : Turn {
    /// Where the shown picture's pixels lie in a coded plane: (x, y) at corner + x × right +
    /// y × down.
    struct Walk {
        const std::uint8_t* corner;
        std::ptrdiff_t right;
        std::ptrdiff_t down;
    };

    [[nodiscard]] Size turn(Size size) const {
        return swap_axes ? Size{size.height, size.width} : size;
    }

    /// For a plane of pixels of `bytes` each that is `shown` large once turned.
    [[nodiscard]] Walk walk(const AVFrame& frame, int plane, int bytes, Size shown) const {
        Walk way{frame.data[plane], bytes, frame.linesize[plane]};
        if (swap_axes) std::swap(way.right, way.down);
        if (flip_x) way.corner += std::exchange(way.right, -way.right) * (shown.width - 1);
        if (flip_y) way.corner += std::exchange(way.down, -way.down) * (shown.height - 1);
        return way;
    }
};

/// The display matrix, to the nearest quarter turn.
[[nodiscard]] inline Orientation orientation_of(const AVFrame& frame) {
    const AVFrameSideData* data = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
    std::array<std::int32_t, 9> m{};
    if (data == nullptr || data->size < sizeof m) return {};
    std::memcpy(m.data(), data->data, sizeof m);
    // It takes (x, y) to (m0 x + m3 y, m1 x + m4 y).
    if (std::llabs(m[1]) > std::llabs(m[0])) return {{true, m[3] < 0, m[1] < 0}};
    return {{false, m[0] < 0, m[4] < 0}};
}

}  // namespace keyreel::media
