#pragma once

#include <vector>

#include "hevc/parameter_sets.hpp"

namespace keyreel::hevc {

/// Where a CTU lies. The unit is one CTU.
struct CtuPlace {
    int address = 0;  ///< Counted row by row over the whole picture.
    int column = 0;
    int row = 0;
    int column_in_tile = 0;
    int row_in_tile = 0;
    int tile_width = 0;

    [[nodiscard]] bool starts_tile() const { return column_in_tile == 0 && row_in_tile == 0; }
};

/// The order in which a picture's CTUs are coded: tile by tile (clause 6.5.1).
struct CtuOrder {
    CtuOrder(const Sps& sps, const Pps& pps);

    std::vector<CtuPlace> places;  ///< By step.
    std::vector<int> steps;        ///< By address.
};

}  // namespace keyreel::hevc
