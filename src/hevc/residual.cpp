#include "hevc/residual.hpp"

#include <algorithm>
#include <utility>

namespace keyreel::hevc {
namespace {

// Coefficients come in groups of 4x4, from the last one that isn't zero back to the first.
constexpr int group_size = 16;

/// Which of the groups to the right and below have coefficients, as bits 0 and 1; or this, for a
/// block that is one group.
constexpr int lone_group = 4;

/// sigCtx of clause 9.3.4.2.5, before its offsets.
constexpr int significance_context(int surroundings, Cell cell) {
    constexpr std::array lone{0, 1, 4, 5, 2, 3, 4, 5, 6, 6, 8, 8, 7, 7, 8, 8};
    switch (surroundings) {
        case 0:
            return 2 - std::min((cell.x + cell.y + 1) / 2, 2);
        case 1:
            return 2 - std::min<int>(cell.y, 2);
        case 2:
            return 2 - std::min<int>(cell.x, 2);
        case lone_group:
            return lone[4 * cell.y + cell.x];
        default:
            return 2;
    }
}

/// By scan, surroundings and step.
constexpr auto significance_contexts = [] {
    std::array<std::array<std::array<std::uint8_t, group_size>, lone_group + 1>, 3> table{};
    for (int scan = 0; scan < 3; ++scan) {
        for (int surroundings = 0; surroundings <= lone_group; ++surroundings) {
            for (int step = 0; step < group_size; ++step) {
                table[scan][surroundings][step] =
                    significance_context(surroundings, scan_orders[scan][2].cells[step]);
            }
        }
    }
    return table;
}();

/// Reads one block. It works on a copy of the arithmetic decoder, and all of it is inlined, so
/// that the decoder stays in registers.
template <bool Luma>
class BlockReader {
public:
    BlockReader(Entropy& entropy, TransformBlock block, Residual* residual)
        : cabac_(entropy.cabac), contexts_(entropy.contexts), block_(block), residual_(residual) {}

    /// Returns the decoder as it stands after the block.
    [[gnu::always_inline]] Cabac read() {
        const bool skipped = block_.may_skip_transform && block_.log2_size == 2 &&
                             cabac_.flag(contexts_.transform_skip[Luma ? 0 : 1]);
        if constexpr (Luma) {
            residual_->transform_skipped = skipped;
            residual_->count = 0;
        }

        const Cell last = read_last_position();
        const ScanOrder& groups = scan_order(block_.scan, block_.log2_size - 2);
        const int last_group = groups.steps[last.y / 4][last.x / 4];
        const int last_step = scan_order(block_.scan, 2).steps[last.y % 4][last.x % 4];
        std::uint64_t coded = 0;  // A byte for each row of groups.
        for (int index = last_group; index >= 0; --index) {
            const Cell cell = groups.cells[index];
            const int bit = 8 * cell.y + cell.x;
            const int right = cell.x < 7 ? (coded >> bit >> 1) & 1 : 0;
            const int below = (coded >> bit >> 8) & 1;
            const bool flagged = index > 0 && index < last_group;
            if (flagged &&
                !cabac_.flag(contexts_.coded_sub_block[(Luma ? 0 : 2) + (right | below)])) {
                continue;
            }
            coded |= std::uint64_t{1} << bit;

            Steps steps;
            const int count =
                read_significance(index, right + 2 * below,
                                  index == last_group ? last_step : group_size, flagged, steps);
            if (count > 0) read_levels(index, cell, steps, count);
        }
        return cabac_;
    }

private:
    /// Where in a group its coefficients are, in the order in which they come.
    using Steps = std::array<int, group_size>;

    [[gnu::always_inline]] int read_last_prefix(std::array<Context, 18>& contexts) {
        const int log2_size = block_.log2_size;
        const int offset = Luma ? 3 * (log2_size - 2) + (log2_size - 1) / 4 : 15;
        const int shift = Luma ? (log2_size + 1) / 4 : log2_size - 2;
        int prefix = 0;
        while (prefix < 2 * log2_size - 1 && cabac_.flag(contexts[offset + (prefix >> shift)])) {
            ++prefix;
        }
        return prefix;
    }

    [[gnu::always_inline]] std::uint8_t read_last_suffix(int prefix) {
        if (prefix < 4) return prefix;
        const int bits = prefix / 2 - 1;
        return ((2 + prefix % 2) << bits) + cabac_.bypass(bits);
    }

    [[gnu::always_inline]] Cell read_last_position() {
        const int x_prefix = read_last_prefix(contexts_.last_x_prefix);
        const int y_prefix = read_last_prefix(contexts_.last_y_prefix);
        const Cell cell{read_last_suffix(x_prefix), read_last_suffix(y_prefix)};
        return block_.scan == Scan::vertical ? Cell{cell.y, cell.x} : cell;
    }

    [[nodiscard, gnu::always_inline]] int significance_offset(int group) const {
        if (block_.log2_size == 2) return 0;
        if constexpr (!Luma) return block_.log2_size == 3 ? 9 : 12;
        const int of_8x8 = block_.scan == Scan::diagonal ? 9 : 15;
        return (block_.log2_size == 3 ? of_8x8 : 21) + (group > 0 ? 3 : 0);
    }

    /// Reads the flags before step `end`, which, if it is in the group, has a coefficient.
    /// Returns how many coefficients there are.
    [[gnu::always_inline]] int read_significance(int group, int surroundings, int end,
                                                 bool has_some, Steps& steps) {
        Context* const of_plane = &contexts_.sig_coeff[Luma ? 0 : 27];
        Context* const contexts = of_plane + significance_offset(group);
        const auto& choice =
            significance_contexts[static_cast<int>(block_.scan)]
                                 [block_.log2_size == 2 ? lone_group : surroundings];
        steps[0] = end;
        unsigned count = end < group_size ? 1 : 0;
        if (end == 0) return 1;
        for (int step = end - 1; step > 0; --step) {
            steps[count] = step;
            count += cabac_.bin(contexts[choice[step]]);
        }
        steps[count] = 0;
        if (has_some && count == 0) return 1;
        return static_cast<int>(count + cabac_.bin(group == 0 ? *of_plane : contexts[choice[0]]));
    }

    /// coeff_abs_level_remaining (clause 9.3.3.11).
    [[gnu::always_inline]] int read_remainder(int rice) {
        const unsigned peeked = cabac_.peek_bypass();
        const int ones = Cabac::leading_ones(peeked);
        if (ones < 4) {
            const unsigned code = cabac_.take_bypass(peeked, ones + 1 + rice);
            return (ones << rice) + static_cast<int>(code & ((1U << rice) - 1));
        }
        cabac_.take_bypass(peeked, 4);
        return (4 << rice) + cabac_.bypass_golomb(rice + 1);
    }

    /// What the flags of a group say of its levels. Bit n stands for the nth coefficient.
    struct LevelFlags {
        unsigned above_one = 0;
        unsigned above_two = 0;
        unsigned with_remainder = 0;
    };

    [[gnu::always_inline]] LevelFlags read_level_flags(int group, int count) {
        constexpr int most_flags = 8;
        const int set = (Luma ? (group > 0 ? 2 : 0) : 4) + (had_above_one_ ? 1 : 0);
        Context* const contexts = &contexts_.greater1[4 * set];
        LevelFlags flags;
        for (int n = 0; n < std::min(count, most_flags); ++n) {
            const int context = std::min(n + 1, 3) & -static_cast<int>(flags.above_one == 0);
            flags.above_one |= cabac_.bin(contexts[context]) << n;
        }
        had_above_one_ = flags.above_one != 0;
        // Only the first level above one has a second flag.
        const unsigned first = flags.above_one & (0 - flags.above_one);
        if (had_above_one_) flags.above_two = first * cabac_.bin(contexts_.greater2[set]);
        const unsigned unflagged = ((1U << count) - 1) >> most_flags << most_flags;
        flags.with_remainder = (flags.above_one ^ first) | flags.above_two | unflagged;
        return flags;
    }

    [[gnu::always_inline]] void read_levels(int group, Cell cell, const Steps& steps, int count) {
        const LevelFlags flags = read_level_flags(group, count);
        const int hidden = block_.hides_signs && steps[0] - steps[count - 1] > 3 ? 1 : 0;
        unsigned signs = cabac_.bypass(count - hidden) << hidden;

        std::array<int, group_size> remainders{};
        unsigned sum = count + std::popcount(flags.above_one) + (flags.above_two != 0 ? 1 : 0);
        const auto flagged_level = [&](int n) {
            return static_cast<int>(1 + ((flags.above_one >> n) & 1) +
                                    ((flags.above_two >> n) & 1));
        };
        int rice = 0;
        for (unsigned left = flags.with_remainder; left != 0; left &= left - 1) {
            const int n = std::countr_zero(left);
            remainders[n] = read_remainder(rice);
            sum += remainders[n];
            rice += rice < 4 && flagged_level(n) + remainders[n] > 3 << rice ? 1 : 0;
        }

        if constexpr (Luma) {
            signs |= sum & hidden;
            const ScanOrder& order = scan_order(block_.scan, 2);
            Coefficient* const out = &residual_->room[residual_->count];
            for (int n = 0; n < count; ++n) {
                const Cell inner = order.cells[steps[n]];
                const int sign = 1 - 2 * static_cast<int>((signs >> (count - 1 - n)) & 1);
                out[n] = {static_cast<std::uint8_t>(4 * cell.x + inner.x),
                          static_cast<std::uint8_t>(4 * cell.y + inner.y),
                          static_cast<std::int16_t>(sign * (flagged_level(n) + remainders[n]))};
            }
            residual_->count += count;
        }
    }

    Cabac cabac_;
    Contexts& contexts_;
    TransformBlock block_;
    Residual* residual_;
    /// In the last group that had coefficients.
    bool had_above_one_ = false;
};

}  // namespace

void read_luma_residual(Entropy& entropy, TransformBlock block, Residual& residual) {
    entropy.cabac = BlockReader<true>(entropy, block, &residual).read();
}

void skip_chroma_residual(Entropy& entropy, TransformBlock block) {
    entropy.cabac = BlockReader<false>(entropy, block, nullptr).read();
}

}  // namespace keyreel::hevc
