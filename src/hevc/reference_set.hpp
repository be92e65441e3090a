#pragma once

#include <span>
#include <vector>

#include "hevc/bits.hpp"

namespace keyreel::hevc {

/// The most pictures that a decoder keeps, and that a reference list holds.
inline constexpr int most_references = 16;

struct ShortTermPicture {
    int offset = 0;     ///< Its order count less the current picture's.
    bool used = false;  ///< By the current picture; else only kept for later ones.
};

/// The earlier pictures, nearest first; then the later ones, nearest first.
using ShortTermSet = std::vector<ShortTermPicture>;

struct LongTermPicture {
    int low_bits = 0;  ///< Of its order count.
    bool used = false;
    /// How often the low bits have wrapped since; negative if they alone tell which it is.
    int cycles = -1;
};

/// st_ref_pic_set() (clauses 7.3.7 and 7.4.8). It may be predicted from one of `known`: the last,
/// or in a slice header any.
[[nodiscard]] ShortTermSet read_short_term_set(BitReader& bits, std::span<const ShortTermSet> known,
                                               bool in_slice_header);

}  // namespace keyreel::hevc
