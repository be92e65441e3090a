#include "hevc/sao.hpp"

#include <algorithm>

namespace keyreel::hevc {
namespace {

/// Returns how many of the four offsets are not zero.
int skip_offsets(Cabac& cabac, int bit_depth) {
    const int most = (1 << (bit_depth - 5)) - 1;
    int not_zero = 0;
    for (int offset = 0; offset < 4; ++offset) {
        const int value = cabac.bypass_unary(std::min(most, Cabac::lookahead));
        if (value == Cabac::lookahead) cabac.bypass_unary(most - value);
        not_zero += value > 0 ? 1 : 0;
    }
    return not_zero;
}

/// Luma, or the two chroma planes, which share their kind of offset.
void skip_planes(Entropy& entropy, int planes, int bit_depth) {
    constexpr int band_position_bits = 5;
    constexpr int edge_class_bits = 2;
    auto& [cabac, contexts] = entropy;
    if (!cabac.flag(contexts.sao_type)) return;
    const bool by_band = !cabac.bypass_flag();
    for (int plane = 0; plane < planes; ++plane) {
        const int signs = skip_offsets(cabac, bit_depth);
        if (by_band) {
            cabac.bypass(signs + band_position_bits);
        } else if (plane == 0) {
            cabac.bypass(edge_class_bits);
        }
    }
}

}  // namespace

void skip_sao(Entropy& entropy, const Sps& sps, const SliceHeader& slice, int neighbours) {
    for (; neighbours > 0; --neighbours) {
        if (entropy.cabac.flag(entropy.contexts.sao_merge)) return;
    }
    if (slice.sao_luma) skip_planes(entropy, 1, sps.luma_depth);
    if (slice.sao_chroma) skip_planes(entropy, 2, sps.chroma_depth);
}

}  // namespace keyreel::hevc
