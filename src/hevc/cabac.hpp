#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "hevc/bits.hpp"

namespace keyreel::hevc {

/// A context variable: twice the probability state, plus the likelier bin. It is wider than it
/// needs to be because a store to a byte might change anything, as far as a compiler knows.
using Context = std::uint16_t;

/// rangeTabLps: the unlikely bin's share of the range, by state and by quarter of the range.
inline constexpr std::array<std::array<std::uint8_t, 4>, 63> unlikely_ranges{{
    {128, 176, 208, 240}, {128, 167, 197, 227}, {128, 158, 187, 216}, {123, 150, 178, 205},
    {116, 142, 169, 195}, {111, 135, 160, 185}, {105, 128, 152, 175}, {100, 122, 144, 166},
    {95, 116, 137, 158},  {90, 110, 130, 150},  {85, 104, 123, 142},  {81, 99, 117, 135},
    {77, 94, 111, 128},   {73, 89, 105, 122},   {69, 85, 100, 116},   {66, 80, 95, 110},
    {62, 76, 90, 104},    {59, 72, 86, 99},     {56, 69, 81, 94},     {53, 65, 77, 89},
    {51, 62, 73, 85},     {48, 59, 69, 80},     {46, 56, 66, 76},     {43, 53, 63, 72},
    {41, 50, 59, 69},     {39, 48, 56, 65},     {37, 45, 54, 62},     {35, 43, 51, 59},
    {33, 41, 48, 56},     {32, 39, 46, 53},     {30, 37, 43, 50},     {29, 35, 41, 48},
    {27, 33, 39, 45},     {26, 31, 37, 43},     {24, 30, 35, 41},     {23, 28, 33, 39},
    {22, 27, 32, 37},     {21, 26, 30, 35},     {20, 24, 29, 33},     {19, 23, 27, 31},
    {18, 22, 26, 30},     {17, 21, 25, 28},     {16, 20, 23, 27},     {15, 19, 22, 25},
    {14, 18, 21, 24},     {14, 17, 20, 23},     {13, 16, 19, 22},     {12, 15, 18, 21},
    {12, 14, 17, 20},     {11, 14, 16, 19},     {11, 13, 15, 18},     {10, 12, 15, 17},
    {10, 12, 14, 16},     {9, 11, 13, 15},      {9, 11, 12, 14},      {8, 10, 12, 14},
    {8, 9, 11, 13},       {7, 9, 11, 12},       {7, 9, 10, 12},       {7, 8, 10, 11},
    {6, 8, 9, 11},        {6, 7, 9, 10},        {6, 7, 8, 9},
}};

struct UnlikelyShare {
    std::uint8_t range;
    std::uint8_t shift;  ///< That renormalises it.
    std::uint16_t renormalised;
};

/// The same by context, with the renormalisation done beforehand.
inline constexpr auto unlikely_shares = [] {
    std::array<std::array<UnlikelyShare, 4>, 126> shares{};
    for (int context = 0; context < 126; ++context) {
        for (int quarter = 0; quarter < 4; ++quarter) {
            const std::uint8_t range = unlikely_ranges[context / 2][quarter];
            const auto shift = static_cast<std::uint8_t>(std::countl_zero(range) + 1);
            shares[context][quarter] = {range, shift, static_cast<std::uint16_t>(range << shift)};
        }
    }
    return shares;
}();

/// transIdxMps and transIdxLps: what a context becomes after the likely bin, and after the unlikely
/// one.
inline constexpr auto next_contexts = [] {
    constexpr std::array<int, 63> after_unlikely{
        0,  0,  1,  2,  2,  4,  4,  5,  6,  7,  8,  9,  9,  11, 11, 12, 13, 13, 15, 15, 16,
        16, 18, 18, 19, 19, 21, 21, 22, 22, 23, 24, 24, 25, 26, 26, 27, 27, 28, 29, 29, 30,
        30, 30, 31, 32, 32, 33, 33, 33, 34, 34, 35, 35, 35, 36, 36, 36, 37, 37, 37, 38, 38};
    std::array<std::array<std::uint8_t, 2>, 126> next{};
    for (int context = 0; context < 126; ++context) {
        const int state = context / 2;
        const int likely = context % 2;
        next[context][0] = 2 * std::min(state + 1, 62) + likely;
        next[context][1] = 2 * after_unlikely[state] + (state == 0 ? 1 - likely : likely);
    }
    return next;
}();

/// The arithmetic decoder (clause 9.3.4.3). Past the end of its bytes it reads zeros, so the
/// caller must look at `position` now and then. It is small enough to copy into registers.
class Cabac {
public:
    /// The most bypass bins that one call gives.
    static constexpr int lookahead = 16;

    Cabac() = default;

    /// Starts at byte `offset`. Throws Damaged.
    Cabac(Bytes bytes, std::size_t offset) : bytes_(bytes), next_(offset) {
        refill();
        require(window_ >> below_offset < range_, "a substream starts wrongly");
    }

    /// How many bits the standard's decoder would have read by now.
    [[nodiscard]] std::int64_t position() const {
        return static_cast<std::int64_t>(next_) * 8 - spare_;
    }

    /// A bin in a context, without a branch on its value.
    [[gnu::always_inline]] unsigned bin(Context& context) {
        const std::size_t before = context;
        const UnlikelyShare& share = unlikely_shares[before][range_ / 64 - 4];
        const std::uint64_t likely_range = range_ - share.range;
        const std::uint64_t likely_shift = likely_range < 256;
        const std::uint64_t threshold = likely_range << below_offset;
        const std::uint64_t unlikely = window_ >= threshold;
        const auto choose = [mask = 0 - unlikely](std::uint64_t if_likely, std::uint64_t if_not) {
            return if_likely ^ ((if_likely ^ if_not) & mask);
        };
        const auto shift = static_cast<int>(choose(likely_shift, share.shift));
        range_ = choose(likely_range << likely_shift, share.renormalised);
        window_ = (window_ - choose(0, threshold)) << shift;
        context = next_contexts[before][unlikely];
        consumed(shift);
        return (before ^ unlikely) & 1;
    }

    [[gnu::always_inline]] bool flag(Context& context) { return bin(context) != 0; }

    /// The next `lookahead` bins if all were bypass bins, the first highest. Decoding them one by
    /// one is a long division by the range, so one division gives them all.
    [[nodiscard, gnu::always_inline]] unsigned peek_bypass() const {
        return static_cast<unsigned>(window_ >> (below_offset - lookahead)) /
               static_cast<unsigned>(range_);
    }

    /// Consumes and returns the first `count` of the bins that `peek_bypass` just gave.
    [[gnu::always_inline]] unsigned take_bypass(unsigned peeked, int count) {
        const unsigned bins = peeked >> (lookahead - count);
        window_ = (window_ << count) - ((bins * range_) << below_offset);
        consumed(count);
        return bins;
    }

    [[gnu::always_inline]] unsigned bypass(int count) { return take_bypass(peek_bypass(), count); }
    [[gnu::always_inline]] bool bypass_flag() { return bypass(1) != 0; }

    /// Bypass ones up to a zero, or up to `most` of them, which is at most `lookahead`.
    [[gnu::always_inline]] int bypass_unary(int most) {
        const unsigned peeked = peek_bypass();
        const int ones = leading_ones(peeked);
        take_bypass(peeked, std::min(ones + 1, most));
        return std::min(ones, most);
    }

    /// An Exp-Golomb code of bypass bins (clause 9.3.3.5), below 2^17. Throws Damaged.
    [[gnu::always_inline]] int bypass_golomb(int order) {
        const int ones = bypass_unary(lookahead);
        require(ones < lookahead && ones + order <= lookahead, "a value is too large");
        return (((1 << ones) - 1) << order) + static_cast<int>(bypass(ones + order));
    }

    /// The bin that may end arithmetic decoding. If it does, only `end` may follow.
    bool terminates() {
        range_ -= 2;
        if (window_ >> below_offset >= range_) return true;
        const int shift = range_ < 256 ? 1 : 0;
        range_ <<= shift;
        window_ <<= shift;
        consumed(shift);
        return false;
    }

    /// The offset of the byte after the arithmetic code. Throws Damaged unless the last bit read
    /// is a one and only zeros follow it in its byte.
    [[nodiscard]] std::size_t end() const {
        const auto last = static_cast<std::size_t>(position() - 1);
        require(last / 8 < bytes_.size() && ((bytes_[last / 8] << (last % 8)) & 0xff) == 0x80,
                "a substream doesn't end on its stop bit");
        return last / 8 + 1;
    }

    /// Starts afresh, `gap` bytes after `end`.
    void restart(std::size_t gap) { *this = Cabac(bytes_, end() + gap); }

    static int leading_ones(unsigned peeked) { return std::countl_one(peeked << (32 - lookahead)); }

private:
    static constexpr int offset_bits = 9;
    static constexpr int below_offset = 64 - offset_bits;
    static constexpr int refill_bytes = 5;

    [[gnu::always_inline]] void consumed(int bits) {
        spare_ -= bits;
        if (spare_ < lookahead) [[unlikely]] {
            refill();
        }
    }

    [[gnu::always_inline]] void refill() {
        window_ |= load(bytes_, next_) << (below_offset - 8 * refill_bytes - spare_);
        next_ += refill_bytes;
        spare_ += 8 * refill_bytes;
    }

    [[gnu::always_inline]] static std::uint64_t load(Bytes bytes, std::size_t offset) {
        static_assert(std::endian::native == std::endian::little);
        std::uint64_t word = 0;
        if (offset + sizeof word > bytes.size()) [[unlikely]] {
            return load_near_end(bytes, offset);
        }
        std::memcpy(&word, bytes.data() + offset, sizeof word);
        return __builtin_bswap64(word) >> (64 - 8 * refill_bytes);
    }

    [[gnu::noinline]] static std::uint64_t load_near_end(Bytes bytes, std::size_t offset) {
        std::uint64_t word = 0;
        for (std::size_t at = offset; at < offset + refill_bytes; ++at) {
            word = word << 8 | (at < bytes.size() ? bytes[at] : 0);
        }
        return word;
    }

    /// The standard's ivlOffset in the highest bits, and below it `spare_` bits read ahead.
    std::uint64_t window_ = 0;
    std::uint64_t range_ = 510;
    int spare_ = -offset_bits;
    Bytes bytes_;
    std::size_t next_ = 0;
};

}  // namespace keyreel::hevc
