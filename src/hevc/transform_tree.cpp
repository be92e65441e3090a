#include "hevc/transform_tree.hpp"

#include <algorithm>

#include "hevc/gradients.hpp"

namespace keyreel::hevc {

TransformTree::TransformTree(const Sps& sps, const Pps& pps, Entropy& entropy, Quantiser& quantiser)
    : sps_(sps),
      pps_(pps),
      scaling_(sps.scaling && pps.scaling_lists ? *pps.scaling_lists : sps.scaling_lists),
      entropy_(entropy),
      quantiser_(quantiser) {}

void TransformTree::read(const Part& part, Ctu& ctu) {
    part_ = &part;
    ctu_ = &ctu;
    block_.may_skip_transform = pps_.transform_skip && !part.lossless;
    block_.hides_signs = pps_.sign_hiding && !part.lossless;
    read_node({part.log2_size, 0, 0, part.luma_scans[0], true, true});
}

void TransformTree::read_node(Node node) {
    auto& [cabac, contexts] = entropy_;
    const bool split = read_split(node);
    if (node.log2_size > 2) {
        node.cb = node.cb && cabac.flag(contexts.cbf_chroma[node.depth]);
        node.cr = node.cr && cabac.flag(contexts.cbf_chroma[node.depth]);
    }
    if (!split) {
        read_unit(node);
        return;
    }
    const bool scans_differ = node.depth == 0 && part_->is_cut();
    for (int quarter = 0; quarter < 4; ++quarter) {
        read_node({node.log2_size - 1, node.depth + 1, quarter,
                   scans_differ ? part_->luma_scans[quarter] : node.luma_scan, node.cb, node.cr});
    }
}

bool TransformTree::read_split(Node node) {
    if (node.log2_size > sps_.log2_max_transform) return true;
    const bool intra = part_->mode == Mode::intra;
    const bool cut = part_->is_cut();
    const int deepest =
        intra ? sps_.intra_transform_depth + (cut ? 1 : 0) : sps_.inter_transform_depth;
    if (node.depth == 0 && cut && (intra || deepest == 0)) return true;
    return node.log2_size > sps_.log2_min_transform && node.depth < deepest &&
           entropy_.cabac.flag(entropy_.contexts.split_transform[5 - node.log2_size]);
}

void TransformTree::read_unit(Node node) {
    const bool chroma = node.cb || node.cr;
    // An inter part that has a tree has coefficients somewhere.
    const bool implied = part_->mode != Mode::intra && node.depth == 0 && !chroma;
    const bool luma =
        implied || entropy_.cabac.flag(entropy_.contexts.cbf_luma[node.depth == 0 ? 1 : 0]);
    if (!luma && !chroma) return;
    quantiser_.read_delta_if_due(entropy_);
    if (luma) read_luma(node);

    // Four luma blocks of 4x4 share their chroma blocks, which follow the last.
    if (node.log2_size == 2 && node.quarter < 3) return;
    block_.log2_size = std::max(node.log2_size - 1, 2);
    block_.scan = block_.log2_size == 2 ? part_->chroma_scan : Scan::diagonal;
    if (node.cb) skip_chroma_residual(entropy_, block_);
    if (node.cr) skip_chroma_residual(entropy_, block_);
}

void TransformTree::read_luma(Node node) {
    block_.log2_size = node.log2_size;
    block_.scan = node.log2_size <= 3 ? node.luma_scan : Scan::diagonal;
    read_luma_residual(entropy_, block_, residual_);

    const bool intra = part_->mode == Mode::intra;
    const bool lossless = part_->lossless;
    const ScalingMatrix& scaling = scaling_.luma(node.log2_size, intra);
    const Gradients gradients =
        lossless || residual_.transform_skipped
            ? gradients_of_samples(residual_, node.log2_size, lossless ? nullptr : &scaling)
            : gradients_of_spectrum(residual_, node.log2_size, intra, scaling);
    const float step = lossless ? 1.F / (1 << (sps_.luma_depth - 8)) : quantiser_.step();
    ctu_->row_sad += step * gradients.along_rows;
    ctu_->column_sad += step * gradients.along_columns;
}

}  // namespace keyreel::hevc
