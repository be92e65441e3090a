#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "hevc/coded_picture.hpp"
#include "hevc/contexts.hpp"
#include "hevc/part.hpp"

namespace keyreel::hevc {

/// What the stream says of a prediction unit, before its vectors are derived. An intra part is
/// one unit.
struct PredictionUnit {
    /// Where the first of a part's two units lies, seen from the second.
    enum class Twin : std::uint8_t { none, left, above };

    std::uint16_t x = 0;
    std::uint16_t y = 0;
    std::uint8_t width = 0;
    std::uint8_t height = 0;
    std::uint8_t depth = 0;
    Mode mode = Mode::intra;
    Twin twin = Twin::none;
    bool merged = false;
    std::uint8_t merge_index = 0;
    /// If it is not merged, for each list: the entry or -1, the predictor, and the difference.
    std::array<std::int16_t, 2> entries{-1, -1};
    std::array<std::uint8_t, 2> predictors{};
    std::array<MotionVector, 2> differences{};

    /// 8x4 and 4x8 units use one list only.
    [[nodiscard]] bool is_smallest() const { return width + height == 12; }
};

/// The prediction units of a picture, in coding order.
struct PredictionUnits {
    /// Units that share a slice and a tile, and so may predict from each other.
    struct Region {
        const Slice* slice = nullptr;
        std::size_t first = 0;
    };

    std::vector<PredictionUnit> units;
    std::vector<Region> regions;
};

/// Appends the units of a part (clauses 7.3.8.6 and 7.3.8.9), and counts their vector differences
/// in `ctu`. Throws Damaged.
void read_prediction_units(Entropy& entropy, const SliceHeader& slice, const Part& part,
                           std::vector<PredictionUnit>& units, Ctu& ctu);

}  // namespace keyreel::hevc
