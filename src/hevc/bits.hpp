#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "hevc/errors.hpp"

namespace keyreel::hevc {

using Bytes = std::span<const std::uint8_t>;

/// Reads the fields of headers (clause 7.2). Throws Damaged at the end of the bytes, and for a
/// value outside the bounds that the caller gives.
class BitReader {
public:
    explicit BitReader(Bytes bytes) : bytes_(bytes) {}

    bool flag() {
        skip(1);
        const std::size_t bit = position_ - 1;
        return ((bytes_[bit / 8] >> (7 - bit % 8)) & 1) != 0;
    }

    /// u(n), for `count` up to 31.
    int fixed(int count) {
        int value = 0;
        while (count-- > 0) value = value << 1 | static_cast<int>(flag());
        return value;
    }

    /// u(v): one of `count` things, in the fewest bits that tell them apart.
    int index(int count) {
        int width = 0;
        while ((1 << width) < count) ++width;
        const int value = fixed(width);
        require(value < count, "an index is out of range");
        return value;
    }

    /// ue(v)
    int number(int most) { return within(golomb(), 0, most); }

    /// se(v)
    int signed_number(int least, int most) {
        const std::int64_t code = golomb();
        return within(code % 2 == 1 ? (code + 1) / 2 : -code / 2, least, most);
    }

    void skip(std::size_t count) {
        require(count <= bytes_.size() * 8 - position_, "a header is cut short");
        position_ += count;
    }

    /// Passes over ue(v) or se(v) fields.
    void skip_numbers(int count) {
        while (count-- > 0) golomb();
    }

    /// byte_alignment(). Returns the offset of the next byte.
    std::size_t align() {
        require(flag() && fixed(static_cast<int>(-position_ % 8)) == 0, "wrong alignment bits");
        return position_ / 8;
    }

private:
    std::int64_t golomb() {
        int zeros = 0;
        while (!flag()) require(++zeros < 32, "a number is too long");
        return (std::int64_t{1} << zeros) - 1 + fixed(zeros);
    }

    static int within(std::int64_t value, int least, int most) {
        require(value >= least && value <= most, "a number is out of range");
        return static_cast<int>(value);
    }

    Bytes bytes_;
    std::size_t position_ = 0;
};

}  // namespace keyreel::hevc
