#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "hevc/picture.hpp"

namespace keyreel::hevc {

/// The motion of a picture as later ones see it: one entry for each 16x16 block.
struct MotionField {
    static constexpr int log2_block = 4;

    struct Entry {
        std::array<MotionVector, 2> vectors{};
        std::array<std::int16_t, 2> distances{};  ///< 0 for a list that is not used.
        std::array<bool, 2> long_term{};
    };

    MotionField(int picture_width, int picture_height)
        : width(picture_width), height(picture_height) {}

    /// How many blocks start before `samples`.
    static int blocks(int samples) { return (samples + (1 << log2_block) - 1) >> log2_block; }

    const int width;
    const int height;
    std::vector<Entry> entries;  ///< Row by row. None if the whole picture is intra.
    bool in_doubt = false;
    /// The picture's own task has written the two above. Guarded by the reader's mutex.
    bool complete = false;
};

}  // namespace keyreel::hevc
