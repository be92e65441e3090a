#pragma once

#include <cstdint>
#include <random>

#include "select/view.hpp"

namespace keyreel::select {

/// A view a second long. Equal seeds give equal pictures.
inline View view_of(std::int64_t frame, unsigned seed) {
    std::minstd_rand random(seed + 1);
    View view{.frame = frame, .start = static_cast<double>(frame), .seconds = 1, .sharpness = 1};
    for (std::uint8_t& cell : view.thumbnail.luma) cell = static_cast<std::uint8_t>(random() >> 8);
    view.appearance = Appearance(view.thumbnail);
    return view;
}

}  // namespace keyreel::select
