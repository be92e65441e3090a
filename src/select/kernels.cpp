#include "select/kernels.hpp"

#include <algorithm>
#include <array>
#include <bit>

// The targets left out would compile the same loops again, or have vectors of no fixed size.
#define HWY_DISABLED_TARGETS                                                           \
    (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2 | \
     HWY_ALL_SVE | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "select/kernels.cpp"
#include <hwy/foreach_target.h>
// Highway's other headers must follow that one.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace keyreel::select::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> floats;
constexpr hn::ScalableTag<double> doubles;
constexpr std::size_t lanes = hn::MaxLanes(floats);
using Floats = hn::Vec<decltype(floats)>;
using Doubles = hn::Vec<decltype(doubles)>;

/// At most `count` values, then zeros.
HWY_INLINE Floats load(const float* values, std::size_t count = lanes) {
    return count >= lanes ? hn::LoadU(floats, values) : hn::LoadN(floats, values, count);
}

/// The sum of the two halves, in doubles.
HWY_INLINE Doubles widened(Floats values) {
    return hn::PromoteLowerTo(doubles, values) + hn::PromoteUpperTo(doubles, values);
}

enum class Term : std::uint8_t { squared_gap, product };

/// Three rows against three keep nine sums and their operands in the sixteen registers.
constexpr std::size_t tile_side = 3;
using TileRows = std::array<const float*, tile_side>;
using TileSums = std::array<Floats, tile_side * tile_side>;

/// A tile that overhangs repeats the last row.
TileRows tile_from(Rows rows, std::size_t first) {
    TileRows tile{};
    for (const float*& row : tile) row = rows[std::min(first++, rows.size() - 1)];
    return tile;
}

template <Term term>
HWY_INLINE void add_terms(const TileRows& a, const TileRows& b, std::size_t at, std::size_t count,
                          TileSums& sums) {
    for (std::size_t i = 0; i < tile_side; ++i) {
        for (std::size_t j = 0; j < tile_side; ++j) {
            const Floats x = load(a[i] + at, count);
            const Floats y = load(b[j] + at, count);
            Floats& sum = sums[(i * tile_side) + j];
            sum = term == Term::product ? hn::MulAdd(x, y, sum) : hn::MulAdd(x - y, x - y, sum);
        }
    }
}

template <Term term>
std::array<float, tile_side * tile_side> sum_tile(const TileRows& a, const TileRows& b,
                                                  std::size_t width) {
    TileSums sums;
    for (Floats& sum : sums) sum = hn::Zero(floats);
    std::size_t at = 0;
    for (; at + lanes <= width; at += lanes) add_terms<term>(a, b, at, lanes, sums);
    if (at < width) add_terms<term>(a, b, at, width - at, sums);
    std::array<float, tile_side * tile_side> totals{};
    for (std::size_t i = 0; i < totals.size(); ++i) totals[i] = hn::ReduceSum(floats, sums[i]);
    return totals;
}

/// All of `a` is read for each three rows of `b`, so `a` should fit the cache.
template <Term term>
void sum_pairs(Rows a, Rows b, std::size_t width, float* results, std::size_t stride) {
    for (std::size_t column = 0; column < b.size(); column += tile_side) {
        for (std::size_t row = 0; row < a.size(); row += tile_side) {
            const auto totals = sum_tile<term>(tile_from(a, row), tile_from(b, column), width);
            for (std::size_t i = 0; i < std::min(tile_side, a.size() - row); ++i) {
                std::copy_n(&totals[i * tile_side], std::min(tile_side, b.size() - column),
                            results + ((row + i) * stride) + column);
            }
        }
    }
}

void squared_distances(Rows a, Rows b, std::size_t width, float* results, std::size_t stride) {
    sum_pairs<Term::squared_gap>(a, b, width, results, stride);
}

void dot_products(Rows a, Rows b, std::size_t width, float* results, std::size_t stride) {
    sum_pairs<Term::product>(a, b, width, results, stride);
}

float sum_of_lesser(std::span<const float> a, const float* b) {
    Floats even = hn::Zero(floats);
    Floats odd = even;
    std::size_t at = 0;
    for (; at + (2 * lanes) <= a.size(); at += 2 * lanes) {
        even += hn::Min(load(&a[at]), load(b + at));
        odd += hn::Min(load(&a[at + lanes]), load(b + at + lanes));
    }
    for (; at < a.size(); at += lanes) {
        even += hn::Min(load(&a[at], a.size() - at), load(b + at, a.size() - at));
    }
    return hn::ReduceSum(floats, even + odd);
}

double sum_of_excess(std::span<const float> a, const float* b) {
    Doubles sum = hn::Zero(doubles);
    for (std::size_t at = 0; at < a.size(); at += lanes) {
        const std::size_t left = a.size() - at;
        sum += widened(hn::ZeroIfNegative(load(&a[at], left) - load(b + at, left)));
    }
    return hn::ReduceSum(doubles, sum);
}

float greatest_of(std::span<const float> values) {
    Floats greatest = hn::Zero(floats);
    for (std::size_t at = 0; at < values.size(); at += lanes) {
        greatest = hn::Max(greatest, load(&values[at], values.size() - at));
    }
    return hn::ReduceMax(floats, greatest);
}

void add_losses(std::span<const float> costs, const float* best, const float* second,
                const std::uint32_t* slots, double* losses) {
    constexpr hn::RebindToUnsigned<decltype(floats)> numbers;
    // Neighbours in time mostly share a slot. Those of a run are summed in the registers.
    std::uint32_t slot = 0;
    Doubles run = hn::Zero(doubles);
    for (std::size_t at = 0; at < costs.size(); at += lanes) {
        const std::size_t left = costs.size() - at;
        const Floats least = load(best + at, left);
        const Floats loss =
            hn::Clamp(load(&costs[at], left), least, load(second + at, left)) - least;
        if (left >= lanes &&
            hn::AllTrue(numbers, hn::LoadU(numbers, slots + at) == hn::Set(numbers, slots[at]))) {
            if (slots[at] != slot) {
                losses[slot] += hn::ReduceSum(doubles, run);
                run = hn::Zero(doubles);
                slot = slots[at];
            }
            run += widened(loss);
        } else {
            std::array<float, lanes> each{};
            hn::StoreU(loss, floats, each.data());
            for (std::size_t i = 0; i < std::min(lanes, left); ++i) {
                losses[slots[at + i]] += each[i];
            }
        }
    }
    losses[slot] += hn::ReduceSum(doubles, run);
}

/// Plain code, which is here because a processor with wide vectors also counts bits in one step.
void count_shared_bits(const std::uint64_t* a, const std::uint64_t* b, std::size_t sets,
                       std::size_t words, std::uint32_t* counts) {
    for (const std::uint64_t* end = a + (sets * words); a != end; a += words) {
        for (std::size_t first = 0; first < sets; first += 4) {
            std::array<std::uint32_t, 4> shared{};
            for (std::size_t word = 0; word < words; ++word) {
                for (std::size_t j = 0; j < shared.size(); ++j) {
                    shared[j] += std::popcount(a[word] & b[((first + j) * words) + word]);
                }
            }
            counts = std::ranges::copy(shared, counts).out;
        }
    }
}

}  // namespace
}  // namespace keyreel::select::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace keyreel::select {

HWY_EXPORT(squared_distances);
HWY_EXPORT(dot_products);
HWY_EXPORT(sum_of_lesser);
HWY_EXPORT(sum_of_excess);
HWY_EXPORT(greatest_of);
HWY_EXPORT(add_losses);
HWY_EXPORT(count_shared_bits);

void squared_distances(Rows a, Rows b, std::size_t width, float* results, std::size_t stride) {
    HWY_DYNAMIC_DISPATCH(squared_distances)(a, b, width, results, stride);
}

void dot_products(Rows a, Rows b, std::size_t width, float* results, std::size_t stride) {
    HWY_DYNAMIC_DISPATCH(dot_products)(a, b, width, results, stride);
}

float sum_of_lesser(std::span<const float> a, const float* b) {
    return HWY_DYNAMIC_DISPATCH(sum_of_lesser)(a, b);
}

double sum_of_excess(std::span<const float> a, const float* b) {
    return HWY_DYNAMIC_DISPATCH(sum_of_excess)(a, b);
}

float greatest_of(std::span<const float> values) {
    return HWY_DYNAMIC_DISPATCH(greatest_of)(values);
}

void add_losses(std::span<const float> costs, const float* best, const float* second,
                const std::uint32_t* slots, double* losses) {
    HWY_DYNAMIC_DISPATCH(add_losses)(costs, best, second, slots, losses);
}

void count_shared_bits(const std::uint64_t* a, const std::uint64_t* b, std::size_t sets,
                       std::size_t words, std::uint32_t* counts) {
    HWY_DYNAMIC_DISPATCH(count_shared_bits)(a, b, sets, words, counts);
}

}  // namespace keyreel::select
#endif
