#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "hevc/nal.hpp"
#include "hevc/parameter_sets.hpp"
#include "hevc/picture.hpp"

namespace keyreel::hevc {

/// The fields that hold for a whole slice.
struct SliceHeader {
    SliceType type = SliceType::i;
    bool output = true;
    int order_count_low_bits = 0;
    ShortTermSet short_term;
    std::vector<LongTermPicture> long_term;
    /// NumPicTotalCurr: how many of those two are used.
    int used_pictures = 0;
    bool temporal_candidates = false;
    bool sao_luma = false;
    bool sao_chroma = false;

    /// For each entry of each reference list, its place in that list's initial order.
    std::array<std::vector<int>, 2> list_entries;
    bool no_second_mvd = false;  ///< mvd_l1_zero_flag
    bool swap_context_tables = false;
    int collocated_list = 0;
    int collocated_index = 0;
    int merge_candidates = 0;
    int qp = 0;
};

/// slice_segment_header() (clause 7.3.6).
struct SegmentHeader {
    /// Throws Damaged or Unsupported.
    SegmentHeader(Bytes payload, const NalHeader& nal, const ParameterSets& sets);

    std::shared_ptr<const Sps> sps;
    std::shared_ptr<const Pps> pps;
    int address = 0;                   ///< Of its first CTU.
    std::optional<SliceHeader> slice;  ///< None if it continues the slice before it.
    std::size_t size = 0;              ///< In bytes; the slice data follows.
};

}  // namespace keyreel::hevc
