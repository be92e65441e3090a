#include "hevc/ctu_order.hpp"

namespace keyreel::hevc {
namespace {

struct Band {
    int start;
    int size;
};

std::vector<Band> bands_of(const TileSpacing& spacing, int ctus) {
    std::vector<Band> bands;
    for (int tile = 0, start = 0; tile < spacing.count; ++tile) {
        const bool listed = tile < std::ssize(spacing.sizes);
        const int end = listed ? start + spacing.sizes[tile] : (tile + 1) * ctus / spacing.count;
        bands.push_back({start, end - start});
        start = end;
    }
    return bands;
}

}  // namespace

CtuOrder::CtuOrder(const Sps& sps, const Pps& pps) : steps(sps.ctu_columns() * sps.ctu_rows()) {
    places.reserve(steps.size());
    const std::vector<Band> tile_columns = bands_of(pps.tile_columns, sps.ctu_columns());
    for (const Band rows : bands_of(pps.tile_rows, sps.ctu_rows())) {
        for (const Band columns : tile_columns) {
            for (int y = 0; y < rows.size; ++y) {
                for (int x = 0; x < columns.size; ++x) {
                    const int address = (rows.start + y) * sps.ctu_columns() + columns.start + x;
                    steps[address] = static_cast<int>(places.size());
                    places.push_back(
                        {address, columns.start + x, rows.start + y, x, y, columns.size});
                }
            }
        }
    }
}

}  // namespace keyreel::hevc
