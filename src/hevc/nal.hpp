#pragma once

#include <cstdint>
#include <vector>

#include "hevc/bits.hpp"

namespace keyreel::hevc {

/// The values of Table 7-1 that matter here, or that bound a range which does.
enum class NalType : std::uint8_t {
    radl_n = 6,
    rasl_n = 8,
    rasl_r = 9,
    bla_w_lp = 16,
    idr_w_radl = 19,
    idr_n_lp = 20,
    cra = 21,
    sps = 33,
    pps = 34,
    end_of_sequence = 36,
    end_of_bitstream = 37,
};

struct NalHeader {
    /// Throws Damaged.
    explicit NalHeader(Bytes unit);

    [[nodiscard]] bool is_slice() const { return type <= NalType::rasl_r || is_random_access(); }
    [[nodiscard]] bool is_random_access() const { return is(NalType::bla_w_lp, NalType::cra); }
    [[nodiscard]] bool is_idr() const { return is(NalType::idr_w_radl, NalType::idr_n_lp); }
    [[nodiscard]] bool is_leading() const { return is(NalType::radl_n, NalType::rasl_r); }
    [[nodiscard]] bool is_rasl() const { return is(NalType::rasl_n, NalType::rasl_r); }
    /// No picture of the same temporal layer refers to it.
    [[nodiscard]] bool is_unused_in_its_layer() const {
        return type <= NalType::rasl_r && static_cast<int>(type) % 2 == 0;
    }
    [[nodiscard]] bool is(NalType first, NalType last) const {
        return type >= first && type <= last;
    }

    NalType type;
    int layer;
    int temporal_layer;
};

struct NalUnits {
    std::vector<Bytes> units;
    /// The bytes of a length prefix, or 0 for start codes.
    int length_size = 0;
    /// Some bytes belong to no unit, or the last unit is cut short.
    bool broken = false;
};

[[nodiscard]] NalUnits split_access_unit(Bytes bytes, int length_size);

/// An hvcC record (ISO/IEC 14496-15), or units with start codes.
[[nodiscard]] NalUnits split_extradata(Bytes bytes);

/// What follows a unit's header, without emulation prevention and the zeros after the stop bit.
[[nodiscard]] std::vector<std::uint8_t> payload_of(Bytes unit);

}  // namespace keyreel::hevc
