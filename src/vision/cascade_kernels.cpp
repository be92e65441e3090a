#include <algorithm>
#include <bit>

#include "vision/cascade.hpp"

// One target serves for each width of vector. The bits below HWY_AVX3 are its successors.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | (HWY_AVX3 - 1) | HWY_ALL_SVE | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vision/cascade_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace keyreel::vision::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, 16> floats;
constexpr hn::RebindToUnsigned<decltype(floats)> words;
constexpr int lanes = hn::MaxLanes(floats);
using Floats = hn::Vec<decltype(floats)>;
using Words = hn::Vec<decltype(words)>;

HWY_INLINE Words sum_over(const std::uint32_t* sums, const SumLayout::Corners& corners) {
    return (hn::LoadU(words, sums + corners[0]) + hn::LoadU(words, sums + corners[1])) -
           (hn::LoadU(words, sums + corners[2]) + hn::LoadU(words, sums + corners[3]));
}

HWY_INLINE Floats as_signed(Words values) {
    return hn::ConvertTo(floats, hn::BitCast(hn::RebindToSigned<decltype(floats)>(), values));
}

/// Contrast is measured without a window's outermost pixels.
constexpr int inner_side = window_side - 2;
constexpr int inner_area = inner_side * inner_side;

/// The standard deviation of each window's inner pixels, times their number.
Floats contrast_of(Words sum, Words squares) {
    // Taken about a level near the mean, the two terms are small enough for floats.
    const Words level = hn::ShiftRight<16>(sum * hn::Set(words, (1 << 16) / inner_area));
    const Words offset = sum - (level * hn::Set(words, inner_area));
    const Floats spread = as_signed(squares - (level * (sum + offset)));
    return hn::Sqrt(hn::Abs((spread * hn::Set(floats, inner_area)) - as_signed(offset * offset)));
}

/// A bit for each window that `stage` lets pass.
HWY_INLINE std::uint64_t pass_stage(const Stage& stage, const std::uint32_t* sums,
                                    Floats contrast) {
    Floats votes = hn::Zero(floats);
    for (const Stump& stump : stage.stumps) {
        const auto add = [&](int rectangle, Floats to) HWY_ATTR {
            return hn::MulAdd(as_signed(sum_over(sums, stump.rectangles[rectangle])),
                              hn::Set(floats, stump.weights[rectangle]), to);
        };
        Floats value = add(1, add(0, hn::Zero(floats)));
        if (stump.weights[2] != 0) value = add(2, value);
        votes +=
            hn::IfThenElse(value < hn::Set(floats, stump.threshold) * contrast,
                           hn::Set(floats, stump.vote_below), hn::Set(floats, stump.vote_above));
    }
    return hn::BitsFromMask(floats, votes >= hn::Set(floats, stage.least_votes));
}

/// OpenCV does not try the window after one that the first stage rejects, and the five neighbours
/// that make a face are counted with that in mind. Returns a bit for each window passed over; the
/// bit after the last lane is for the next vector's first, which is then given as `skipped`.
std::uint64_t windows_skipped(std::uint64_t rejected, std::uint64_t skipped) {
    for (int lane = 0; lane < lanes; ++lane) skipped |= (rejected & ~skipped & (1U << lane)) << 1;
    return skipped;
}

std::vector<int> scan_row(const Cascade& cascade, WindowRow row) {
    constexpr float least_deviation = 10;
    const SumLayout::Corners inner = cascade.layout.corners(1, 1, inner_side, inner_side);
    std::vector<int> passing;
    std::uint64_t skipped = 0;
    for (int first = 0; first < row.count; first += lanes) {
        const std::uint32_t* sums = row.sums + first;
        const Floats contrast =
            contrast_of(sum_over(sums, inner), sum_over(row.squares + first, inner));
        std::uint64_t alive =
            hn::BitsFromMask(floats, contrast > hn::Set(floats, least_deviation * inner_area)) &
            ((1U << std::min(lanes, row.count - first)) - 1);

        auto stage = cascade.stages.begin();
        const std::uint64_t rejected = alive == 0 ? 0 : alive & ~pass_stage(*stage, sums, contrast);
        skipped = windows_skipped(rejected, skipped >> lanes);
        alive &= ~(rejected | skipped);
        while (alive != 0 && ++stage != cascade.stages.end()) {
            alive &= pass_stage(*stage, sums, contrast);
        }
        for (; alive != 0; alive &= alive - 1) passing.push_back(first + std::countr_zero(alive));
    }
    return passing;
}

}  // namespace
}  // namespace keyreel::vision::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace keyreel::vision {

HWY_EXPORT(scan_row);

std::vector<int> passing_windows(const Cascade& cascade, WindowRow row) {
    return HWY_DYNAMIC_DISPATCH(scan_row)(cascade, row);
}

}  // namespace keyreel::vision
#endif
