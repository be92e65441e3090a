#include "hevc/contexts.hpp"

#include <algorithm>
#include <bit>

namespace keyreel::hevc {
namespace {

// The initValue of each context, for I, P and B slices.
// clang-format off
constexpr Contexts intra_values{
    .sao_merge = 153,
    .sao_type = 200,
    .split_cu = {139, 141, 157},
    .transquant_bypass = 154,
    .part_mode = {184},
    .prev_intra_luma_pred = 184,
    .intra_chroma_pred_mode = 63,
    .split_transform = {153, 138, 138},
    .cbf_luma = {111, 141},
    .cbf_chroma = {94, 138, 182, 154},
    .cu_qp_delta_abs = {154, 154},
    .transform_skip = {139, 139},
    .last_x_prefix = {110, 110, 124, 125, 140, 153, 125, 127, 140, 109, 111, 143, 127, 111, 79,
                      108, 123, 63},
    .coded_sub_block = {91, 171, 134, 141},
    .sig_coeff = {111, 111, 125, 110, 110, 94, 124, 108, 124,
                  107, 125, 141, 179, 153, 125,
                  107, 125, 141, 179, 153, 125,
                  107, 125, 141, 179, 153, 125,
                  140, 139, 182, 182, 152, 136, 152, 136, 153, 136, 139, 111, 136, 139, 111},
    .greater1 = {140, 92, 137, 138, 140, 152, 138, 139, 153, 74, 149, 92, 139, 107, 122, 152,
                 140, 179, 166, 182, 140, 227, 122, 197},
    .greater2 = {138, 153, 136, 167, 152, 152},
};

constexpr Contexts p_values{
    .sao_merge = 153,
    .sao_type = 185,
    .split_cu = {107, 139, 126},
    .transquant_bypass = 154,
    .cu_skip = {197, 185, 201},
    .pred_mode = 149,
    .part_mode = {154, 139, 154, 154},
    .prev_intra_luma_pred = 154,
    .intra_chroma_pred_mode = 152,
    .merge_flag = 110,
    .merge_idx = 122,
    .inter_pred_idc = {95, 79, 63, 31, 31},
    .ref_idx = {153, 153},
    .mvp_flag = 168,
    .abs_mvd_greater0 = 140,
    .abs_mvd_greater1 = 198,
    .rqt_root_cbf = 79,
    .split_transform = {124, 138, 94},
    .cbf_luma = {153, 111},
    .cbf_chroma = {149, 107, 167, 154},
    .cu_qp_delta_abs = {154, 154},
    .transform_skip = {139, 139},
    .last_x_prefix = {125, 110, 94, 110, 95, 79, 125, 111, 110, 78, 110, 111, 111, 95, 94,
                      108, 123, 108},
    .coded_sub_block = {121, 140, 61, 154},
    .sig_coeff = {155, 154, 139, 153, 139, 123, 123, 63, 153,
                  166, 183, 140, 136, 153, 154,
                  166, 183, 140, 136, 153, 154,
                  166, 183, 140, 136, 153, 154,
                  170, 153, 123, 123, 107, 121, 107, 121, 167, 151, 183, 140, 151, 183, 140},
    .greater1 = {154, 196, 196, 167, 154, 152, 167, 182, 182, 134, 149, 136, 153, 121, 136, 137,
                 169, 194, 166, 167, 154, 167, 137, 182},
    .greater2 = {107, 167, 91, 122, 107, 167},
};

constexpr Contexts b_values = [] {
    Contexts values = p_values;
    values.sao_type = 160;
    values.pred_mode = 134;
    values.prev_intra_luma_pred = 183;
    values.merge_flag = 154;
    values.merge_idx = 137;
    values.abs_mvd_greater0 = 169;
    values.split_transform = {224, 167, 122};
    values.cbf_chroma = {149, 92, 167, 154};
    values.last_x_prefix = {125, 110, 124, 110, 95, 94, 125, 111, 111, 79, 125, 126, 111, 111, 79,
                            108, 123, 93};
    values.sig_coeff = {170, 154, 139, 153, 139, 123, 123, 63, 124,
                        166, 183, 140, 136, 153, 154,
                        166, 183, 140, 136, 153, 154,
                        166, 183, 140, 136, 153, 154,
                        170, 153, 138, 138, 122, 121, 122, 121, 167, 151, 183, 140, 151, 183, 140};
    values.greater1 = {154, 196, 167, 167, 154, 152, 167, 182, 182, 134, 149, 136, 153, 121, 136,
                       122, 169, 208, 166, 167, 154, 152, 167, 182};
    values.greater2 = {107, 167, 91, 107, 107, 167};
    return values;
}();
// clang-format on

Context initial_context(int value, int qp) {
    const int slope = value / 16 * 5 - 45;
    const int offset = value % 16 * 8 - 16;
    const int level = std::clamp(((slope * qp) >> 4) + offset, 1, 126);
    return static_cast<Context>(level < 64 ? 2 * (63 - level) : 2 * (level - 64) + 1);
}

}  // namespace

Contexts Contexts::initial(SliceType type, bool swap_tables, int qp) {
    const Contexts& inter_values = (type == SliceType::b) != swap_tables ? b_values : p_values;
    auto all = std::bit_cast<std::array<Context, sizeof(Contexts) / sizeof(Context)>>(
        type == SliceType::i ? intra_values : inter_values);
    for (Context& context : all) context = initial_context(context, std::max(qp, 0));
    auto contexts = std::bit_cast<Contexts>(all);
    contexts.last_y_prefix = contexts.last_x_prefix;
    return contexts;
}

}  // namespace keyreel::hevc
