#include "media/stretch.hpp"

#include "media/orientation.hpp"
#include "media/srgb.hpp"

namespace keyreel::media {

Planes stretch_to_planes(const Frame& frame, Size size) {
    const Orientation orientation = orientation_of(*frame.picture);
    const FramePtr rgb = to_srgb(*frame.picture, orientation.turn(size));
    const auto [corner, step_x, step_y] = orientation.walk(*rgb, 0, plane_count, size);
    Planes planes(plane_count * size.width * size.height);
    std::uint8_t* next = planes.data();
    for (std::size_t plane = 0; plane < plane_count; ++plane) {
        for (int y = 0; y < size.height; ++y) {
            const std::uint8_t* row = corner + (step_y * y) + plane;
            for (int x = 0; x < size.width; ++x) *next++ = row[step_x * x];
        }
    }
    return planes;
}

}  // namespace keyreel::media
