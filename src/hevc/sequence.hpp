#pragma once

#include <cstdint>
#include <vector>

#include "hevc/coded_picture.hpp"
#include "hevc/reference_pictures.hpp"

namespace keyreel::hevc {

/// Follows a stream's headers, the one part of reading that must be done in order.
class Sequence {
public:
    void set_extradata(Bytes extradata);

    /// A slice whose header is damaged is left out. If that leaves none, the picture has none.
    /// Throws Unsupported.
    [[nodiscard]] std::vector<CodedPicture> read(Bytes access_unit, std::int64_t tag);

private:
    /// False if the unit is damaged.
    bool try_unit(Bytes unit, bool sets_only);
    void read_segment(const NalHeader& nal, Bytes unit);
    void start_picture(const NalHeader& nal, const SegmentHeader& header, const SliceHeader& slice);
    [[nodiscard]] int order_count_of(int low_bits, const Sps& sps) const;

    int length_size_ = 0;
    ParameterSets sets_;
    ReferencePictures references_;

    /// Those of the current access unit.
    std::vector<CodedPicture> pictures_;
    /// The last of them can take more slices.
    bool picture_open_ = false;
    /// Its last slice can take more segments.
    bool slice_open_ = false;

    /// No picture has come since the stream's start, or the end of a sequence.
    bool at_start_ = true;
    /// Leading pictures that refer to what came before the last random access point aren't shown.
    bool hide_rasl_ = true;
    /// The order count from which the next one's high bits follow.
    int anchor_ = 0;
};

}  // namespace keyreel::hevc
