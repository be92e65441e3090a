#pragma once

#include <array>
#include <cstdint>
#include <random>

#include "core/motion_picture.hpp"
#include "segment/motion_blobs.hpp"

namespace keyreel::segment {

/// What a fixed camera sees when nothing is there. As in ViBe (Barnich and Van Droogenbroeck,
/// 2011) each cell keeps samples of its past, which are replaced at random.
class Background {
public:
    Background();

    /// Forgets all but `picture`.
    void reset(const MotionPicture::Colours& picture);

    /// Each cell's running mean.
    [[nodiscard]] const MotionPicture::Colours& mean() const { return mean_; }

    /// Marks the cells that are further than these from nearly all their samples. At the scene's
    /// own edges, which a shaking camera moves, it allows more.
    void mark_foreground(const MotionPicture::Colours& picture, int luma_radius, int chroma_radius,
                         MotionPicture::Plane& foreground) const;

    /// Learns from the cells that are not `covered`, by as much as suits the `seconds` passed.
    void learn(const MotionPicture::Colours& picture, const MotionPicture::Plane& covered,
               double seconds);

    /// From now on the blob is background.
    void absorb(const MotionPicture::Colours& picture, Blob blob);

private:
    static constexpr int fraction_bits = 7;

    std::array<MotionPicture::Colours, 12> samples_{};
    MotionPicture::Colours mean_{};
    std::array<MotionPicture::Grid<std::int16_t>, 3> fine_mean_{};  ///< With `fraction_bits` more.
    std::minstd_rand random_;
    /// Random bytes. Each update reads them from a random place on.
    std::array<std::uint8_t, std::size_t{2} * MotionPicture::cells> lots_{};
};

}  // namespace keyreel::segment
