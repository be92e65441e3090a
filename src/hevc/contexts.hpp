#pragma once

#include <array>

#include "hevc/cabac.hpp"
#include "hevc/picture.hpp"

namespace keyreel::hevc {

/// The context variables, named for their syntax elements (clause 9.3.2.2).
struct Contexts {
    /// As at the start of a slice. `swap_tables` is cabac_init_flag.
    [[nodiscard]] static Contexts initial(SliceType type, bool swap_tables, int qp);

    Context sao_merge;
    Context sao_type;
    std::array<Context, 3> split_cu;
    Context transquant_bypass;
    std::array<Context, 3> cu_skip;
    Context pred_mode;
    std::array<Context, 4> part_mode;
    Context prev_intra_luma_pred;
    Context intra_chroma_pred_mode;
    Context merge_flag;
    Context merge_idx;
    std::array<Context, 5> inter_pred_idc;
    std::array<Context, 2> ref_idx;
    Context mvp_flag;
    Context abs_mvd_greater0;
    Context abs_mvd_greater1;
    Context rqt_root_cbf;
    std::array<Context, 3> split_transform;
    std::array<Context, 2> cbf_luma;
    std::array<Context, 4> cbf_chroma;
    std::array<Context, 2> cu_qp_delta_abs;
    std::array<Context, 2> transform_skip;
    std::array<Context, 18> last_x_prefix;
    std::array<Context, 18> last_y_prefix;
    std::array<Context, 4> coded_sub_block;
    std::array<Context, 42> sig_coeff;
    std::array<Context, 24> greater1;
    std::array<Context, 6> greater2;
};

/// All that decoding a syntax element of the slice data reads and changes.
struct Entropy {
    Cabac cabac;
    Contexts contexts{};
};

}  // namespace keyreel::hevc
