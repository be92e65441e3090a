#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "hevc/contexts.hpp"
#include "hevc/scan_order.hpp"

namespace keyreel::hevc {

/// What the syntax of a transform block depends on.
struct TransformBlock {
    int log2_size = 2;
    Scan scan = Scan::diagonal;
    bool may_skip_transform = false;
    bool hides_signs = false;
};

struct Coefficient {
    std::uint8_t x;
    std::uint8_t y;
    std::int16_t level;
};

/// The coefficients of a block that are not zero.
struct Residual {
    bool transform_skipped = false;
    int count = 0;
    std::array<Coefficient, 32 * 32> room;

    [[nodiscard]] std::span<const Coefficient> coefficients() const {
        return std::span(room).first(count);
    }
};

/// residual_coding() (clause 7.3.8.11). These throw Damaged.
void read_luma_residual(Entropy& entropy, TransformBlock block, Residual& residual);
void skip_chroma_residual(Entropy& entropy, TransformBlock block);

}  // namespace keyreel::hevc
