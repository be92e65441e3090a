#pragma once

#include <vector>

#include "hevc/coded_picture.hpp"
#include "hevc/ctu_order.hpp"
#include "hevc/intra_modes.hpp"
#include "hevc/prediction_unit.hpp"
#include "hevc/transform_tree.hpp"

namespace keyreel::hevc {

/// Which neighbours of a CTU are in its slice and its tile.
struct Neighbours {
    bool left = false;
    bool above = false;
};

/// Reads the CTUs of one slice (clauses 7.3.8.2 to 7.3.8.7).
class CodingTree {
public:
    /// Appends to `units`.
    CodingTree(const Sps& sps, const Slice& slice, Entropy& entropy,
               std::vector<PredictionUnit>& units);

    /// At the start of the slice, a tile or a wavefront's row.
    void restart_quantiser() { quantiser_.restart(slice_.qp, sps_.qp_offset()); }

    /// Gives all but `other_bits`. Throws Damaged.
    [[nodiscard]] Ctu read(const CtuPlace& place, Neighbours neighbours);

private:
    void read_quadtree(int x, int y, int depth);
    void read_part(Part part);
    void read_intra(Part& part);
    void read_inter_cuts(Part& part);
    bool skip_raw_samples(const Part& part);
    void count(const Part& part);

    [[nodiscard]] int in_ctu(int place) const { return place & ((1 << sps_.log2_ctu) - 1); }
    [[nodiscard]] int left_of(int y) const { return left_.at(in_ctu(y)); }
    [[nodiscard]] int above(int x) const { return above_.at(in_ctu(x)); }

    const Sps& sps_;
    const Pps& pps_;
    const SliceHeader& slice_;
    Entropy& entropy_;
    std::vector<PredictionUnit>& units_;
    Quantiser quantiser_;
    IntraModes intra_modes_;
    TransformTree transform_tree_;

    /// The depths and modes of neighbouring parts.
    Edge left_;
    Edge above_;
    std::vector<Edge> lower_edges_;  ///< Of the last CTU in each column.
    Ctu ctu_;
};

}  // namespace keyreel::hevc
