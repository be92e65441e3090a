#pragma once

#include "hevc/parameter_sets.hpp"
#include "hevc/part.hpp"
#include "hevc/quantiser.hpp"
#include "hevc/residual.hpp"

namespace keyreel::hevc {

/// Reads the residuals of parts (clauses 7.3.8.8 and 7.3.8.10).
class TransformTree {
public:
    TransformTree(const Sps& sps, const Pps& pps, Entropy& entropy, Quantiser& quantiser);

    /// Adds what the luma coefficients tell to `ctu`. Throws Damaged.
    void read(const Part& part, Ctu& ctu);

private:
    struct Node {
        int log2_size;
        int depth;
        int quarter;  ///< Which of its parent's four it is.
        Scan luma_scan;
        /// Whether each chroma plane has coefficients; the parent's until its own are read.
        bool cb;
        bool cr;
    };

    void read_node(Node node);
    bool read_split(Node node);
    void read_unit(Node node);
    void read_luma(Node node);

    const Sps& sps_;
    const Pps& pps_;
    const ScalingLists& scaling_;
    Entropy& entropy_;
    Quantiser& quantiser_;
    const Part* part_ = nullptr;
    Ctu* ctu_ = nullptr;
    TransformBlock block_;
    Residual residual_;
};

}  // namespace keyreel::hevc
