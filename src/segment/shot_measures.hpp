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
    [[nodiscard]] bool contains(int x, int y) const {
        return x >= left && x < right && y >= top && y < bottom;
    }

    /// The chroma cells that lie wholly inside.
    [[nodiscard]] Area halved() const {
        return {(left + 1) / 2, (top + 1) / 2, right / 2, bottom / 2};
    }
};

/// How bright a picture is and how much it shows.
struct Tone {
    float brightness = 0;  ///< Mean luma.
    float contrast = 0;    ///< Mean distance of luma from that mean.
};

/// What lies inside the black bars that both pictures have on opposite sides.
[[nodiscard]] Area inside_bars(const Thumbnail& a, const Thumbnail& b);

/// The picture with the nearest cell of `area` painted over the bars, so that they leave no edge.
[[nodiscard]] Thumbnail without_bars(Thumbnail picture, Area area);

[[nodiscard]] Tone tone_of(const Thumbnail& picture, Area area = {});

/// Mean distance of chroma from neutral, in levels.
[[nodiscard]] float saturation(const Thumbnail& picture);

/// The mean square of the differences between luma cells two apart. Motion leaves it as it is,
/// while mixing two pictures lowers it.
[[nodiscard]] float detail_energy(const Thumbnail& picture, Area area);

/// The correlation of the luma inside the bars, from -1 to 1; 0 if a picture is flat. Light and
/// focus leave it high.
[[nodiscard]] float layout_likeness(const Thumbnail& a, const Thumbnail& b);

/// The mix of two pictures that holds a `share` (0 to 1) of `b`.
[[nodiscard]] Thumbnail mix(const Thumbnail& a, const Thumbnail& b, float share);

/// The `difference` of `picture` from the best patchwork of the cells of `a` and `b`.
[[nodiscard]] float difference_from_either(const Thumbnail& picture, const Thumbnail& a,
                                           const Thumbnail& b);

/// Mean absolute difference of luma plus that of chroma, in levels.
[[nodiscard]] float difference(const Thumbnail& a, const Thumbnail& b);

/// The part of `difference` that is due to chroma.
[[nodiscard]] float chroma_difference(const Thumbnail& a, const Thumbnail& b);

/// The share of the luma difference that comes from cells that are brighter in `after`.
[[nodiscard]] float brightened_share(const Thumbnail& before, const Thumbnail& after);

/// How far the values of `a` must move to be those of `b`, wherever in the picture they lie: the
/// earth mover's distance of each plane, summed as in `difference`. Motion hardly changes it.
[[nodiscard]] float palette_distance(const Thumbnail& a, const Thumbnail& b);

/// Whether only the light changed: the change of palette is nearly all of the difference, and the
/// `layout_likeness` is above `least_likeness`.
[[nodiscard]] bool relit(const Thumbnail& a, const Thumbnail& b, float least_likeness);

}  // namespace keyreel::segment
