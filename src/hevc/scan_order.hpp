#pragma once

#include <array>
#include <cstdint>

namespace keyreel::hevc {

/// scanIdx
enum class Scan : std::uint8_t { diagonal, horizontal, vertical };

struct Cell {
    std::uint8_t x = 0;
    std::uint8_t y = 0;
};

/// A walk over a square of up to 8 by 8 cells (clauses 6.5.3 to 6.5.5).
struct ScanOrder {
    constexpr ScanOrder(Scan scan, int size) {
        int step = 0;
        const auto visit = [&](int x, int y) {
            if (x >= size || y >= size || y < 0) return;
            cells[step] = {static_cast<std::uint8_t>(x), static_cast<std::uint8_t>(y)};
            steps[y][x] = static_cast<std::uint8_t>(step++);
        };
        for (int line = 0; line < 2 * size; ++line) {
            for (int along = 0; along < size; ++along) {
                if (scan == Scan::diagonal) visit(along, line - along);
                if (scan == Scan::horizontal) visit(along, line);
                if (scan == Scan::vertical) visit(line, along);
            }
        }
    }

    std::array<Cell, 64> cells{};                        ///< By step.
    std::array<std::array<std::uint8_t, 8>, 8> steps{};  ///< By row and column.
};

constexpr std::array<ScanOrder, 4> scan_orders_of(Scan scan) {
    return {{{scan, 1}, {scan, 2}, {scan, 4}, {scan, 8}}};
}

inline constexpr std::array scan_orders{scan_orders_of(Scan::diagonal),
                                        scan_orders_of(Scan::horizontal),
                                        scan_orders_of(Scan::vertical)};

constexpr const ScanOrder& scan_order(Scan scan, int log2_size) {
    return scan_orders[static_cast<int>(scan)][log2_size];
}

}  // namespace keyreel::hevc
