#pragma once

#include <array>
#include <cstdint>

#include "hevc/contexts.hpp"
#include "hevc/part.hpp"

namespace keyreel::hevc {

/// Follows the luma quantiser parameter from part to part (clause 8.6.1). Places are in samples
/// from the CTU's corner.
class Quantiser {
public:
    /// At the start of a slice, a tile or a wavefront's row. `offset` is QpBdOffsetY.
    void restart(int slice_qp, int offset) {
        qp_ = slice_qp;
        offset_ = offset;
        awaits_delta_ = false;
    }

    /// At the start of a quantisation group, which may have one delta.
    void start_group(int x, int y) {
        const int left = x > 0 ? left_.at(y) - offset_ : qp_;
        const int above = y > 0 ? above_.at(x) - offset_ : qp_;
        qp_ = (left + above + 1) >> 1;
        awaits_delta_ = true;
    }

    /// Before the coefficients of a transform unit. Throws Damaged.
    void read_delta_if_due(Entropy& entropy) {
        if (!awaits_delta_) return;
        awaits_delta_ = false;
        auto& [cabac, contexts] = entropy;
        int delta = 0;
        while (delta < 5 && cabac.flag(contexts.cu_qp_delta_abs[delta > 0 ? 1 : 0])) ++delta;
        if (delta == 5) delta += cabac.bypass_golomb(0);
        const int values = 52 + offset_;
        require(delta <= values / 2, "the quantiser changes too much");
        if (delta > 0 && cabac.bypass_flag()) delta = -delta;
        qp_ = (qp_ + offset_ + delta + values) % values - offset_;
    }

    void finish_part(int x, int y, int size) {
        left_.fill(y, size, static_cast<std::uint8_t>(qp_ + offset_));
        above_.fill(x, size, static_cast<std::uint8_t>(qp_ + offset_));
    }

    [[nodiscard]] int qp() const { return qp_; }

    /// In 8-bit levels, whatever the bit depth.
    [[nodiscard]] float step() const { return steps[qp_ - least_qp]; }

private:
    static constexpr int least_qp = -12;
    static constexpr auto steps = [] {
        constexpr std::array level_scale{40.F, 45.F, 51.F, 57.F, 64.F, 72.F};
        std::array<float, 52 - least_qp> all{};
        for (int at = 0; at < 52 - least_qp; ++at) {
            all[at] = level_scale[at % 6] * static_cast<float>(1 << (at / 6)) / 256;
        }
        return all;
    }();

    int qp_ = 0;
    int offset_ = 0;
    bool awaits_delta_ = false;
    Edge left_;
    Edge above_;
};

}  // namespace keyreel::hevc
