#pragma once

#include <array>
#include <cstdint>

#include "core/motion_picture.hpp"

namespace keyreel::segment {

/// Takes one component of a picture to the light in which the background was seen. It undoes
/// exposure, white balance, and whatever else changes the whole picture alike.
class ToneCurve {
public:
    /// The parabola through most of the cells that are not `covered` by an object. `last` is the
    /// curve of the picture before.
    [[nodiscard]] static ToneCurve fit(const MotionPicture::Plane& picture,
                                       const MotionPicture::Plane& background,
                                       const MotionPicture::Plane& covered, const ToneCurve& last);

    void apply(const MotionPicture::Plane& picture, const MotionPicture::Plane& background,
               MotionPicture::Plane& relit) const;

    /// What it multiplies the picture's usual value by.
    [[nodiscard]] float gain() const { return (*this)(middle_) / middle_; }

    /// The standard deviation of the background about it.
    [[nodiscard]] float noise() const { return noise_; }

    [[nodiscard]] float operator()(float value) const {
        const float x = (value - middle_) / unit;
        return terms_[0] + (x * (terms_[1] + (x * terms_[2])));
    }

private:
    friend class ToneFitter;
    static constexpr float unit = 64;

    float middle_ = 128;
    std::array<float, 3> terms_{128, unit, 0};
    float noise_ = 0;
};

/// Whether the two have their edges in the same places, as one scene has in any light.
[[nodiscard]] bool share_their_edges(const MotionPicture::Plane& a, const MotionPicture::Plane& b);

}  // namespace keyreel::segment
