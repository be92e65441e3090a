#pragma once

#include <span>

#include "core/planes.hpp"
#include "keyreel/image.hpp"
#include "output/drawing.hpp"

namespace keyreel::output {

struct Reconstruction {
    Planes original;
    Planes rebuilt;
};

/// Each original with its reconstruction on its right, two pairs to a row. The pictures have
/// `size`, and there is at least one pair.
[[nodiscard]] Image draw_reconstructions(std::span<const Reconstruction> pairs, Size size);

}  // namespace keyreel::output
