#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "hevc/bits.hpp"

namespace keyreel::hevc {

/// What the quantiser's step is multiplied by at each frequency, in sixteenths.
struct ScalingMatrix {
    std::array<std::array<std::uint8_t, 8>, 8> rows{};  ///< A 4x4 block uses a corner.
    std::uint8_t dc = 16;

    [[nodiscard]] int at(int x, int y, int log2_size) const {
        const int shift = std::max(log2_size - 3, 0);
        return (x | y) == 0 ? dc : rows[y >> shift][x >> shift];
    }
};

/// Clauses 7.3.4 and 7.4.5.
class ScalingLists {
public:
    [[nodiscard]] static ScalingLists flat();
    [[nodiscard]] static ScalingLists standard();
    [[nodiscard]] static ScalingLists read(BitReader& bits);

    [[nodiscard]] const ScalingMatrix& luma(int log2_size, bool intra) const {
        return matrices_[log2_size - 2][intra ? 0 : first_inter];
    }

private:
    static constexpr int first_inter = 3;

    /// By size; then Y, Cb and Cr for intra blocks, and for inter blocks.
    std::array<std::array<ScalingMatrix, 6>, 4> matrices_;
};

}  // namespace keyreel::hevc
