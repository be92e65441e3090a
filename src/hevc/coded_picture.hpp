#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "hevc/motion_field.hpp"
#include "hevc/slice_header.hpp"

namespace keyreel::hevc {

struct Reference {
    std::int16_t distance = 0;  ///< As in Motion. It tells a picture's references apart.
    bool long_term = false;
};

struct Segment {
    int address = 0;
    std::vector<std::uint8_t> payload;
    std::size_t header_size = 0;

    [[nodiscard]] Bytes data() const { return Bytes(payload).subspan(header_size); }
};

struct Slice {
    std::shared_ptr<const Pps> pps;
    SliceHeader header;
    std::array<std::vector<Reference>, 2> lists;
    bool lacks_reference = false;  ///< A picture in the lists is missing.
    /// Null if the slice takes no temporal candidates, or their picture is missing.
    std::shared_ptr<const MotionField> collocated;
    std::vector<Segment> segments;
};

/// A picture whose headers have been read: all that a worker needs to read the rest.
struct CodedPicture {
    std::int64_t tag = 0;
    int order_count = 0;
    bool shown = true;
    std::shared_ptr<const Sps> sps;  ///< Null if there is no slice.
    std::vector<Slice> slices;
    /// To be filled for later pictures. Null if none can use it.
    std::shared_ptr<MotionField> field;
};

}  // namespace keyreel::hevc
