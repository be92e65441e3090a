#include "hevc/scaling_lists.hpp"

#include "hevc/scan_order.hpp"

namespace keyreel::hevc {
namespace {

// Table 7-6, laid out by frequency.
constexpr ScalingMatrix standard_intra{{{{16, 16, 16, 16, 17, 18, 21, 24},
                                         {16, 16, 16, 16, 17, 19, 22, 25},
                                         {16, 16, 17, 18, 20, 22, 25, 29},
                                         {16, 16, 18, 21, 24, 27, 31, 36},
                                         {17, 17, 20, 24, 30, 35, 41, 47},
                                         {18, 19, 22, 27, 35, 44, 54, 65},
                                         {21, 22, 25, 31, 41, 54, 70, 88},
                                         {24, 25, 29, 36, 47, 65, 88, 115}}}};
constexpr ScalingMatrix standard_inter{{{{16, 16, 16, 16, 17, 18, 20, 24},
                                         {16, 16, 16, 17, 18, 20, 24, 25},
                                         {16, 16, 17, 18, 20, 24, 25, 28},
                                         {16, 17, 18, 20, 24, 25, 28, 33},
                                         {17, 18, 20, 24, 25, 28, 33, 41},
                                         {18, 20, 24, 25, 28, 33, 41, 54},
                                         {20, 24, 25, 28, 33, 41, 54, 71},
                                         {24, 25, 28, 33, 41, 54, 71, 91}}}};

ScalingMatrix read_matrix(BitReader& bits, int size_id) {
    ScalingMatrix matrix;
    const bool has_own_dc = size_id > 1;
    auto value = static_cast<std::uint8_t>(has_own_dc ? bits.signed_number(-7, 247) + 8 : 8);
    matrix.dc = value;
    const int log2_size = size_id == 0 ? 2 : 3;
    for (int step = 0; step < 1 << (2 * log2_size); ++step) {
        value = static_cast<std::uint8_t>(value + bits.signed_number(-128, 127));
        const Cell cell = scan_order(Scan::diagonal, log2_size).cells[step];
        matrix.rows[cell.y][cell.x] = value;
    }
    if (!has_own_dc) matrix.dc = matrix.rows[0][0];
    return matrix;
}

}  // namespace

ScalingLists ScalingLists::flat() {
    ScalingMatrix matrix;
    for (auto& row : matrix.rows) row.fill(16);
    ScalingLists lists;
    for (auto& of_size : lists.matrices_) of_size.fill(matrix);
    return lists;
}

ScalingLists ScalingLists::standard() {
    ScalingLists lists = flat();
    for (int size_id = 1; size_id < 4; ++size_id) {
        for (int id = 0; id < 6; ++id) {
            lists.matrices_[size_id][id] = id < first_inter ? standard_intra : standard_inter;
        }
    }
    return lists;
}

ScalingLists ScalingLists::read(BitReader& bits) {
    ScalingLists lists = standard();
    for (int size_id = 0; size_id < 4; ++size_id) {
        auto& of_size = lists.matrices_[size_id];
        const int stride = size_id == 3 ? first_inter : 1;  // Chroma has no 32x32 blocks.
        for (int id = 0; id < 6; id += stride) {
            // A copy from no distance leaves the standard matrix in place.
            of_size[id] = bits.flag() ? read_matrix(bits, size_id)
                                      : of_size[id - stride * bits.number(id / stride)];
        }
    }
    return lists;
}

}  // namespace keyreel::hevc
