#pragma once

#include "core/thumbnail.hpp"

// Cheap measures of thumbnails. A "level" is one step of an 8-bit sample.

namespace keyreel::segment {

/// Luma cells from `left` and `top` up to, but not including, `right` and `bottom`.
struct Area {
    int left = 0;
    int top = 0;
    int right = Thumbnail::width;
    int bottom = Thumbnail::height;

    [[nodiscard]] int cells() const { return (right - left) * (bottom - top); }
};

/// How bright a picture is and how much it shows.
struct Tone {
    float brightness = 0;  ///< Mean luma.
    float contrast = 0;    ///< Mean distance of luma from that mean.
};

/// What lies inside the black bars that both pictures have on opposite sides.
[[nodiscard]] Area inside_bars(const Thumbnail& a, const Thumbnail& b);

[[nodiscard]] Tone tone_of(const Thumbnail& picture, Area area = {});

/// The mean square of the differences between luma cells two apart. Motion leaves it as it is,
/// while mixing two pictures lowers it.
[[nodiscard]] float detail_energy(const Thumbnail& picture, Area area);

/// The correlation of the luma, from -1 to 1; 0 if a picture is flat. Light and focus leave it
/// high.
[[nodiscard]] float layout_likeness(const Thumbnail& a, const Thumbnail& b, Area area);

/// The even mix of two pictures.
[[nodiscard]] Thumbnail halfway(const Thumbnail& a, const Thumbnail& b);

/// Mean absolute difference of luma plus that of chroma, in levels.
[[nodiscard]] float difference(const Thumbnail& a, const Thumbnail& b);

/// The part of `difference` that is due to chroma.
[[nodiscard]] float chroma_difference(const Thumbnail& a, const Thumbnail& b);

/// The share of the luma difference that comes from cells that are brighter in `after`.
[[nodiscard]] float brightened_share(const Thumbnail& before, const Thumbnail& after);

/// How far the values of `a` must move to be those of `b`, wherever in the picture they lie: the
/// earth mover's distance of each plane, summed as in `difference`. Motion hardly changes it.
[[nodiscard]] float palette_distance(const Thumbnail& a, const Thumbnail& b);

}  // namespace keyreel::segment
