#pragma once

#include <memory>
#include <string_view>

#include "output/drawing.hpp"

namespace keyreel::output {

/// Sets single lines of text in any script that an installed font covers. The first line loads
/// the fonts, which takes longer than all later ones. For one thread at a time.
class Typesetter {
public:
    Typesetter();

    /// `text`, which may be any bytes, at `size` pixels to the em. A line wider than `max_width`
    /// loses its middle.
    [[nodiscard]] Mask set(std::string_view text, int size, int max_width);

private:
    std::unique_ptr<void, void (*)(void*)> layout_;  ///< A PangoLayout.
};

}  // namespace keyreel::output
