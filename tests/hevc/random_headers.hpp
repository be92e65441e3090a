#pragma once

#include <vector>

#include "hevc/bit_writer.hpp"
#include "hevc/random_stream.hpp"
#include "hevc/slice_header.hpp"

namespace keyreel::hevc {

/// A picture's place in a random stream.
struct PlannedPicture {
    int order_count = 0;
    bool shown = true;
    ShortTermSet short_term;
    std::vector<LongTermPicture> long_term;
    bool temporal_candidates = false;
    /// Every slice must name the same collocated picture, by its place among the used ones.
    int collocated = 0;
};

/// Chooses a stream's parameters and references, and writes its headers.
class RandomHeaders {
public:
    RandomHeaders(Dice& dice, bool tiles, bool wavefronts);

    [[nodiscard]] Buffer parameter_sets();

    /// Writes the fields that only a slice's first segment has, and returns what its data needs.
    SliceHeader write_slice_fields(BitWriter& bits, int picture);

    Sps sps;
    Pps pps;
    std::vector<PlannedPicture> plan;  ///< In decoding order.

private:
    void plan_pictures();
    Buffer write_sps();
    Buffer write_pps();
    void write_short_term_set(BitWriter& bits, int picture, bool in_slice_header);
    void write_long_term_pictures(BitWriter& bits, const PlannedPicture& picture);
    void write_inter_fields(BitWriter& bits, const PlannedPicture& picture, SliceHeader& slice);

    Dice& dice_;
};

}  // namespace keyreel::hevc
