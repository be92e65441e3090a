#pragma once

#include <array>
#include <cstdint>

#include "core/thumbnail.hpp"

// Two ways to tell pictures apart. An Appearance hardly changes when things move, so it tells
// one scene from another. Changed cells see a small thing move in front of a still camera.

namespace keyreel {

/// A picture's colours and their coarse layout: the means of 8 by 6 cells in RGB, over 768, and
/// the square roots of a 6 by 6 by 6 histogram. docs/keyframes.md measures coverage in this space.
class Appearance {
public:
    static constexpr std::size_t layout_axes = 8 * 6 * 3;
    static constexpr std::size_t axes = layout_axes + (6 * 6 * 6);

    Appearance() = default;
    explicit Appearance(const Thumbnail& picture);

    /// Euclidean. About 0.1 within a calm shot, and 0.5 to 1.5 between unlike scenes.
    [[nodiscard]] float distance(const Appearance& other) const;

    /// The point that `distance` measures from, with the cells' means counted from mid-grey.
    [[nodiscard]] std::array<float, axes> coordinates() const;

    /// Whether the picture is all but one flat tone.
    [[nodiscard]] bool is_blank() const { return blank_; }

private:
    std::array<std::int16_t, axes> values_{};
    bool blank_ = true;
};

/// For each luma cell, 1 if it changed and 0 if not.
using CellMask = std::array<std::uint8_t, Thumbnail::luma_cells>;

/// The cells whose brightness or colour changed by more than noise and the camera's exposure do.
[[nodiscard]] CellMask changed_cells(const Thumbnail& a, const Thumbnail& b);

/// The share of the cells that `mask` marks.
[[nodiscard]] float share_of(const CellMask& mask);

[[nodiscard]] inline float changed_share(const Thumbnail& a, const Thumbnail& b) {
    return share_of(changed_cells(a, b));
}

/// The share of `b` that is new if `a` is first scrolled up or down to fit it best.
[[nodiscard]] float changed_share_beyond_scrolling(const Thumbnail& a, const Thumbnail& b);

/// The least share of the picture that counts as a thing, and not as noise or a mouse pointer.
inline constexpr float least_object_share = 0.0025F;

/// Whether two pictures differ by no more than coding the same one twice does.
[[nodiscard]] bool same_picture(const Thumbnail& a, const Thumbnail& b);

}  // namespace keyreel
