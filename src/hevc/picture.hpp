#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace keyreel::hevc {

/// In quarters of a luma sample, from a block to where its reference picture shows it.
struct MotionVector {
    std::int16_t x = 0;
    std::int16_t y = 0;

    friend bool operator==(MotionVector, MotionVector) = default;
};

/// What one coding tree unit holds. A "part" is a leaf coding unit.
struct Ctu {
    /// Luma samples inside the picture. 0 if its slice was lost; then all else is 0 too.
    std::uint16_t area = 0;
    std::array<std::uint8_t, 4> parts_at_depth{};
    std::uint8_t intra_parts = 0;
    std::uint8_t skipped_parts = 0;

    /// Over a picture these two add up to `Picture::slice_data_bits`.
    std::uint32_t mvd_bits = 0;
    std::uint32_t other_bits = 0;
    /// Sums of |x| + |y| of the motion vector differences, in quarter samples.
    std::uint32_t mvd_at_depth_0 = 0;
    std::uint32_t mvd_deeper = 0;

    /// Estimated sums of the absolute differences between neighbours in the luma prediction
    /// error, along rows and along columns, in 8-bit levels.
    float row_sad = 0;
    float column_sad = 0;

    /// The luma quantiser parameter, averaged over `area`.
    float qp = 0;
    /// A twelfth of the squared quantiser step, in 8-bit levels, averaged over `area`: the mean
    /// squared error of a uniform quantiser. Lossless parts count as 0.
    float quantiser_noise = 0;

    [[nodiscard]] int parts() const {
        return parts_at_depth[0] + parts_at_depth[1] + parts_at_depth[2] + parts_at_depth[3];
    }

    friend bool operator==(const Ctu&, const Ctu&) = default;
};

/// A final motion vector of a prediction unit. A bi-predicted unit gives two, each with half of
/// its area.
struct Motion {
    MotionVector vector;
    /// This picture's order count less its reference's: negative for a later reference, never 0.
    std::int16_t distance = 0;
    std::uint16_t area = 0;  ///< In luma samples.

    friend bool operator==(const Motion&, const Motion&) = default;
};

enum class Mode : std::uint8_t { intra, inter, skip };

/// A prediction unit, or a whole intra part.
struct Block {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
    int depth = 0;  ///< Of its part.
    Mode mode = Mode::intra;
    /// For each reference list. The distance is 0 where a list isn't used.
    std::array<MotionVector, 2> vectors{};
    std::array<int, 2> distances{};
};

/// The most that any of a picture's slices may do, in the standard's numbering.
enum class SliceType : std::uint8_t { b, p, i };

struct Picture {
    std::int64_t tag = 0;  ///< Of its access unit.
    int order_count = 0;
    SliceType type = SliceType::i;
    /// False if a decoder wouldn't put it out, as with the leading pictures of a stream that
    /// starts in an open GOP.
    bool shown = true;

    /// As coded, before cropping. All are 0 if no slice's header could be read.
    int width = 0;
    int height = 0;
    int bit_depth = 0;
    int ctu_size = 0;

    /// Some slice was damaged or missing, and is left out.
    bool damaged = false;
    /// A picture that it may be predicted from is not in the stream.
    bool lacks_reference = false;
    /// The motion of a picture that it takes candidates from is lost, so `motion` may be wrong.
    bool motion_in_doubt = false;
    /// Of the slices that were read, without emulation prevention bytes and padding words.
    std::int64_t slice_data_bits = 0;

    std::vector<Ctu> ctus;  ///< Row by row.
    std::vector<Motion> motion;
    std::vector<Block> blocks;  ///< In coding order. Only with `ReaderOptions::blocks`.

    /// Nothing of it could be read.
    [[nodiscard]] bool unreadable() const { return slice_data_bits == 0; }
};

}  // namespace keyreel::hevc
