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

    /// What it takes the picture's usual value to.
    [[nodiscard]] float usual() const { return terms_[0]; }

    /// What it multiplies that value by.
    [[nodiscard]] float gain() const { return usual() / middle_; }

    /// In levels, over the picture's usual values.
    [[nodiscard]] float distance_from(const ToneCurve& other) const;

    /// The standard deviation of the background about it.
    [[nodiscard]] float noise() const { return noise_; }

    [[nodiscard]] float operator()(float value) const {
        const float x = (value - middle_) / unit;
        return terms_[0] + (x * (terms_[1] + (x * terms_[2])));
    }

private:
    friend class ToneFitter;
    static constexpr float unit = 64;

    [[nodiscard]] std::array<float, 256> tabulated() const;
    [[nodiscard]] std::array<float, 3> terms_about(float middle) const;

    float middle_ = 128;  ///< Of the picture's values.
    float spread_ = 0;
    std::array<float, 3> terms_{128, unit, 0};
    float noise_ = 0;
};

/// Compares the steps between cells in two pictures. Light changes their size, and little else.
class EdgeLikeness {
public:
    void add(const MotionPicture::Plane& first, const MotionPicture::Plane& second, int from,
             int to) {
        const int in_first = first[to] - first[from];
        const int in_second = second[to] - second[from];
        both_ += in_first * in_second;
        first_ += in_first * in_first;
        second_ += in_second * in_second;
    }

    /// From -1 to 1.
    [[nodiscard]] double correlation() const;

private:
    std::int64_t both_ = 0;
    std::int64_t first_ = 0;
    std::int64_t second_ = 0;
};

/// Whether the two have their edges in the same places, as one scene has in any light.
[[nodiscard]] bool share_their_edges(const MotionPicture::Plane& a, const MotionPicture::Plane& b);

}  // namespace keyreel::segment
