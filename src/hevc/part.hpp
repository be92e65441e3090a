#pragma once

#include <array>
#include <cstdint>

#include "hevc/picture.hpp"
#include "hevc/scan_order.hpp"

namespace keyreel::hevc {

/// A leaf coding unit, as far as it has been read.
struct Part {
    int x = 0;
    int y = 0;
    int log2_size = 0;
    int depth = 0;
    Mode mode = Mode::intra;
    bool lossless = false;
    /// Where it is cut into prediction units, in samples from its corner; 0 if it is not.
    int cut_x = 0;
    int cut_y = 0;
    /// How the small transform blocks of each prediction unit are scanned.
    std::array<Scan, 4> luma_scans{};
    Scan chroma_scan = Scan::diagonal;

    [[nodiscard]] int size() const { return 1 << log2_size; }
    [[nodiscard]] bool is_cut() const { return (cut_x | cut_y) != 0; }
};

/// A byte for each 8 samples along the side of a CTU, telling of the part last coded there. In
/// coding order, that is the neighbour of the next part to be coded there.
class Edge {
public:
    /// `at` is in samples, from the CTU's corner.
    [[nodiscard]] std::uint8_t at(int at) const { return static_cast<std::uint8_t>(bytes_ >> at); }

    void fill(int at, int size, std::uint8_t value) {
        const std::uint64_t mask = ~std::uint64_t{0} >> (64 - size) << at;
        bytes_ = (bytes_ & ~mask) | ((value * 0x0101010101010101U) & mask);
    }

private:
    std::uint64_t bytes_ = 0;
};

}  // namespace keyreel::hevc
