#pragma once

#include <array>
#include <cstdint>

#include "hevc/contexts.hpp"
#include "hevc/part.hpp"

namespace keyreel::hevc {

/// Reads and derives intra prediction modes (clauses 8.4.2 and 8.4.3). Nothing is predicted, but
/// the modes choose how coefficients are scanned.
class IntraModes {
public:
    explicit IntraModes(int log2_ctu) : within_ctu_((1 << log2_ctu) - 1) {}

    /// Sets the part's scans. The two flags say which neighbours are intra parts that it may use.
    void read(Entropy& entropy, Part& part, bool left_is_intra, bool above_is_intra);

    /// For a part of raw samples.
    void set_none(const Part& part);

private:
    void set(int x, int y, int size, int mode);

    int within_ctu_;
    /// For each 4 samples along the CTU's sides, the mode of the intra block last coded there.
    std::array<std::uint8_t, 16> left_{};
    std::array<std::uint8_t, 16> above_{};
};

}  // namespace keyreel::hevc
