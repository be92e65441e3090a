#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hevc/bits.hpp"
#include "hevc/reference_set.hpp"
#include "hevc/scaling_lists.hpp"

namespace keyreel::hevc {

struct Pcm {
    int luma_bits = 0;
    int chroma_bits = 0;
    int log2_min_size = 0;
    int log2_max_size = 0;
};

/// What parsing needs of a sequence parameter set (clause 7.3.2.2).
struct Sps {
    /// Why slices that use it can't be read, if they can't. Then the rest is not filled in.
    std::string unsupported;

    int highest_temporal_layer = 0;
    int width = 0;
    int height = 0;
    int luma_depth = 0;
    int chroma_depth = 0;
    int order_count_bits = 0;
    int log2_min_part = 0;
    int log2_ctu = 0;
    int log2_min_transform = 0;
    int log2_max_transform = 0;
    int inter_transform_depth = 0;
    int intra_transform_depth = 0;
    bool scaling = false;
    ScalingLists scaling_lists = ScalingLists::flat();
    bool asymmetric_partitions = false;
    bool sao = false;
    std::optional<Pcm> pcm;
    std::vector<ShortTermSet> short_term_sets;
    bool long_term = false;
    std::vector<LongTermPicture> long_term_pictures;
    bool temporal_candidates = false;

    [[nodiscard]] int ctu_columns() const { return ((width - 1) >> log2_ctu) + 1; }
    [[nodiscard]] int ctu_rows() const { return ((height - 1) >> log2_ctu) + 1; }
    /// QpBdOffsetY: how far below 0 the quantiser parameter goes.
    [[nodiscard]] int qp_offset() const { return 6 * (luma_depth - 8); }
};

/// How one side of the picture is cut into tiles.
struct TileSpacing {
    int count = 1;
    std::vector<int> sizes;  ///< In CTUs, of all but the last. None if they are even.
};

/// What parsing needs of a picture parameter set (clause 7.3.2.3).
struct Pps {
    int sps_id = 0;
    bool dependent_segments = false;
    bool has_output_flag = false;
    int extra_header_bits = 0;
    bool sign_hiding = false;
    bool has_cabac_init_flag = false;
    std::array<int, 2> list_sizes{};
    int qp = 0;
    bool transform_skip = false;
    bool qp_deltas = false;
    int qp_delta_depth = 0;
    bool has_slice_chroma_offsets = false;
    bool weighted_p = false;
    bool weighted_b = false;
    bool lossless_parts = false;
    bool tiles = false;
    bool wavefronts = false;
    TileSpacing tile_columns;
    TileSpacing tile_rows;
    bool filter_across_slices = false;
    bool deblocking_override = false;
    bool deblocking = true;
    std::optional<ScalingLists> scaling_lists;
    bool list_modification = false;
    int log2_merge_region = 0;
    bool header_extension = false;
};

/// The sets that a stream has sent so far. A picture holds on to those that it uses.
class ParameterSets {
public:
    /// These throw Damaged, and then change nothing.
    void read_sps(Bytes payload);
    void read_pps(Bytes payload);

    /// Reads an identifier. Throws Damaged if there is no such set.
    [[nodiscard]] std::shared_ptr<const Pps> pps(BitReader& bits) const;
    /// Throws Damaged if there is none or the two don't fit together, and Unsupported.
    [[nodiscard]] std::shared_ptr<const Sps> sps_of(const Pps& pps) const;

private:
    static constexpr int last_sps_id = 15;
    static constexpr int last_pps_id = 63;

    std::array<std::shared_ptr<const Sps>, last_sps_id + 1> sps_;
    std::array<std::shared_ptr<const Pps>, last_pps_id + 1> pps_;
};

}  // namespace keyreel::hevc
