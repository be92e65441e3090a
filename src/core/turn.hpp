#pragma once

namespace keyreel {

/// How a coded picture is turned to be shown: swap the axes first, then flip.
struct Turn {
    bool swap_axes = false;
    bool flip_x = false;
    bool flip_y = false;

    [[nodiscard]] bool is_upright() const { return !swap_axes && !flip_x && !flip_y; }
};

}  // namespace keyreel
