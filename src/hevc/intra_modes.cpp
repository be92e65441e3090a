#include "hevc/intra_modes.hpp"

#include <algorithm>
#include <cstdlib>

namespace keyreel::hevc {
namespace {

constexpr int planar = 0;
constexpr int dc = 1;
constexpr int horizontal = 10;
constexpr int vertical = 26;
constexpr int last_diagonal = 34;

std::array<int, 3> likely_modes(int left, int above) {
    if (left == above) {
        if (left <= dc) return {planar, dc, vertical};
        return {left, 2 + (left + 29) % 32, 2 + (left - 1) % 32};
    }
    if (left != planar && above != planar) return {left, above, planar};
    return {left, above, left != dc && above != dc ? dc : vertical};
}

int read_luma_mode(Cabac& cabac, bool is_likely, const std::array<int, 3>& likely) {
    if (is_likely) return likely[cabac.bypass_unary(2)];
    // The other modes are numbered without the likely ones.
    const auto [least, most] = std::minmax({likely[0], likely[1], likely[2]});
    int mode = static_cast<int>(cabac.bypass(5));
    for (const int left_out : {least, likely[0] + likely[1] + likely[2] - least - most, most}) {
        mode += mode >= left_out ? 1 : 0;
    }
    return mode;
}

int read_chroma_mode(Entropy& entropy, int luma_mode) {
    if (!entropy.cabac.flag(entropy.contexts.intra_chroma_pred_mode)) return luma_mode;
    constexpr std::array modes{planar, vertical, horizontal, dc};
    const int mode = modes[entropy.cabac.bypass(2)];
    return mode == luma_mode ? last_diagonal : mode;
}

Scan scan_for(int mode) {
    if (std::abs(mode - horizontal) <= 4) return Scan::vertical;
    return std::abs(mode - vertical) <= 4 ? Scan::horizontal : Scan::diagonal;
}

}  // namespace

void IntraModes::read(Entropy& entropy, Part& part, bool left_is_intra, bool above_is_intra) {
    const int units = part.is_cut() ? 4 : 1;
    const int size = part.size() - part.cut_x;
    std::array<bool, 4> is_likely{};
    for (int unit = 0; unit < units; ++unit) {
        is_likely[unit] = entropy.cabac.flag(entropy.contexts.prev_intra_luma_pred);
    }

    int first_mode = dc;
    for (int unit = 0; unit < units; ++unit) {
        const bool right = unit % 2 == 1;
        const bool lower = unit >= 2;
        const int x = (part.x & within_ctu_) + (right ? size : 0);
        const int y = (part.y & within_ctu_) + (lower ? size : 0);
        const int left = right || left_is_intra ? left_[y / 4] : dc;
        const int above = lower || (above_is_intra && y > 0) ? above_[x / 4] : dc;
        const int mode = read_luma_mode(entropy.cabac, is_likely[unit], likely_modes(left, above));
        set(x, y, size, mode);
        part.luma_scans[unit] = scan_for(mode);
        if (unit == 0) first_mode = mode;
    }
    part.chroma_scan = scan_for(read_chroma_mode(entropy, first_mode));
}

void IntraModes::set_none(const Part& part) {
    set(part.x & within_ctu_, part.y & within_ctu_, part.size(), dc);
}

void IntraModes::set(int x, int y, int size, int mode) {
    std::fill_n(&left_[y / 4], size / 4, mode);
    std::fill_n(&above_[x / 4], size / 4, mode);
}

}  // namespace keyreel::hevc
