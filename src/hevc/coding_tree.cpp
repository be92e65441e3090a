#include "hevc/coding_tree.hpp"

#include "hevc/sao.hpp"

namespace keyreel::hevc {
namespace {

// A part on an Edge. A neighbour that may not be used counts as 0.
constexpr int skip_mark = 1;
constexpr int intra_mark = 2;
constexpr int depth_mark = 4;

std::uint8_t mark_of(const Part& part) {
    return part.depth * depth_mark + (part.mode == Mode::intra ? intra_mark : 0) +
           (part.mode == Mode::skip ? skip_mark : 0);
}

}  // namespace

CodingTree::CodingTree(const Sps& sps, const Slice& slice, Entropy& entropy,
                       std::vector<PredictionUnit>& units)
    : sps_(sps),
      pps_(*slice.pps),
      slice_(slice.header),
      entropy_(entropy),
      units_(units),
      intra_modes_(sps.log2_ctu),
      transform_tree_(sps, pps_, entropy, quantiser_),
      lower_edges_(sps.ctu_columns()) {}

Ctu CodingTree::read(const CtuPlace& place, Neighbours neighbours) {
    if (slice_.sao_luma || slice_.sao_chroma) {
        skip_sao(entropy_, sps_, slice_, neighbours.left + neighbours.above);
    }
    if (!neighbours.left) left_ = {};
    above_ = neighbours.above ? lower_edges_[place.column] : Edge{};
    ctu_ = {};
    read_quadtree(place.column << sps_.log2_ctu, place.row << sps_.log2_ctu, 0);
    lower_edges_[place.column] = above_;
    ctu_.qp /= ctu_.area;
    ctu_.quantiser_noise /= 12.F * ctu_.area;
    return ctu_;
}

void CodingTree::read_quadtree(int x, int y, int depth) {
    const int log2_size = sps_.log2_ctu - depth;
    const int size = 1 << log2_size;
    bool split = log2_size > sps_.log2_min_part;
    if (split && x + size <= sps_.width && y + size <= sps_.height) {
        const int deeper = (left_of(y) / depth_mark > depth) + (above(x) / depth_mark > depth);
        split = entropy_.cabac.flag(entropy_.contexts.split_cu[deeper]);
    }
    if (pps_.qp_deltas && (split ? depth == pps_.qp_delta_depth : depth <= pps_.qp_delta_depth)) {
        quantiser_.start_group(in_ctu(x), in_ctu(y));
    }
    if (!split) {
        read_part({x, y, log2_size, depth});
        return;
    }
    for (int quarter = 0; quarter < 4; ++quarter) {
        const int left = x + quarter % 2 * size / 2;
        const int top = y + quarter / 2 * size / 2;
        if (left < sps_.width && top < sps_.height) read_quadtree(left, top, depth + 1);
    }
}

void CodingTree::read_part(Part part) {
    auto& [cabac, contexts] = entropy_;
    part.lossless = pps_.lossless_parts && cabac.flag(contexts.transquant_bypass);
    if (slice_.type != SliceType::i) {
        const int skipped = (left_of(part.y) & skip_mark) + (above(part.x) & skip_mark);
        if (cabac.flag(contexts.cu_skip[skipped])) {
            part.mode = Mode::skip;
        } else if (!cabac.flag(contexts.pred_mode)) {
            part.mode = Mode::inter;
        }
    }

    if (part.mode == Mode::inter) read_inter_cuts(part);
    read_prediction_units(entropy_, slice_, part, units_, ctu_);
    if (part.mode == Mode::intra) read_intra(part);
    if (part.mode == Mode::inter) {
        // A part that is merged whole and has no residual would have been skipped.
        const bool implied = !part.is_cut() && units_.back().merged;
        if (implied || cabac.flag(contexts.rqt_root_cbf)) transform_tree_.read(part, ctu_);
    }

    left_.fill(in_ctu(part.y), part.size(), mark_of(part));
    above_.fill(in_ctu(part.x), part.size(), mark_of(part));
    quantiser_.finish_part(in_ctu(part.x), in_ctu(part.y), part.size());
    count(part);
}

void CodingTree::read_intra(Part& part) {
    if (part.log2_size == sps_.log2_min_part &&
        !entropy_.cabac.flag(entropy_.contexts.part_mode[0])) {
        part.cut_x = part.cut_y = part.size() / 2;
    } else if (skip_raw_samples(part)) {
        intra_modes_.set_none(part);
        part.lossless = true;
        return;
    }
    intra_modes_.read(entropy_, part, (left_of(part.y) & intra_mark) != 0,
                      (above(part.x) & intra_mark) != 0);
    transform_tree_.read(part, ctu_);
}

/// part_mode (clause 9.3.3.7).
void CodingTree::read_inter_cuts(Part& part) {
    auto& [cabac, contexts] = entropy_;
    if (cabac.flag(contexts.part_mode[0])) return;
    const bool stacked = cabac.flag(contexts.part_mode[1]);
    int cut = part.size() / 2;
    if (part.log2_size == sps_.log2_min_part) {
        if (!stacked && part.log2_size > 3 && !cabac.flag(contexts.part_mode[2])) part.cut_y = cut;
    } else if (sps_.asymmetric_partitions && !cabac.flag(contexts.part_mode[3])) {
        cut += cabac.bypass_flag() ? cut / 2 : -cut / 2;
    }
    (stacked ? part.cut_y : part.cut_x) = cut;
}

/// pcm_flag and pcm_sample(). False if the part is not PCM.
bool CodingTree::skip_raw_samples(const Part& part) {
    const std::optional<Pcm>& pcm = sps_.pcm;
    if (!pcm || part.log2_size < pcm->log2_min_size || part.log2_size > pcm->log2_max_size ||
        !entropy_.cabac.terminates()) {
        return false;
    }
    const int area = part.size() * part.size();
    entropy_.cabac.restart((area * pcm->luma_bits + area / 2 * pcm->chroma_bits) / 8);
    return true;
}

void CodingTree::count(const Part& part) {
    const int area = part.size() * part.size();
    ctu_.area += area;
    ++ctu_.parts_at_depth[part.depth];
    ctu_.intra_parts += part.mode == Mode::intra ? 1 : 0;
    ctu_.skipped_parts += part.mode == Mode::skip ? 1 : 0;
    ctu_.qp += area * quantiser_.qp();
    if (!part.lossless) ctu_.quantiser_noise += area * quantiser_.step() * quantiser_.step();
}

}  // namespace keyreel::hevc
