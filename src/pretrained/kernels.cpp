#include "pretrained/kernels.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numbers>

// The targets left out would compile the same loops again, or have vectors of no fixed size.
#define HWY_DISABLED_TARGETS                                                           \
    (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2 | \
     HWY_ALL_SVE | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pretrained/kernels.cpp"
#include <hwy/foreach_target.h>
// Highway's other headers must follow that one.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace keyreel::pretrained::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> floats;
constexpr hn::ScalableTag<std::int32_t> longs;
constexpr hn::ScalableTag<std::int16_t> shorts;
constexpr std::size_t lanes = hn::MaxLanes(floats);
using Floats = hn::Vec<decltype(floats)>;

HWY_INLINE Floats all(float value) { return hn::Set(floats, value); }

/// At most `count` values, then zeros.
HWY_INLINE Floats load(const float* values, std::size_t count = lanes) {
    return HWY_LIKELY(count >= lanes) ? hn::LoadU(floats, values)
                                      : hn::LoadN(floats, values, count);
}

HWY_INLINE void store(Floats vector, float* values, std::size_t count = lanes) {
    if (HWY_LIKELY(count >= lanes)) {
        hn::StoreU(vector, floats, values);
    } else {
        hn::StoreN(vector, floats, values, count);
    }
}

float round_to_integers(std::span<const float> numbers, std::int16_t* whole) {
    constexpr float length = 32'700;
    constexpr float least_norm = 1e-12F;  // Squares far below this underflow.
    const std::size_t size = numbers.size();
    const auto at_or_zeros = [&](std::size_t at) HWY_ATTR {
        return at < size ? load(numbers.data() + at, size - at) : all(0);
    };
    std::array squares{all(0), all(0), all(0), all(0)};
    std::size_t at = 0;
    for (; at + squares.size() * lanes <= size;) {
        for (Floats& sum : squares) {
            const Floats some = load(numbers.data() + at);
            sum = hn::MulAdd(some, some, sum);
            at += lanes;
        }
    }
    Floats total = (squares[0] + squares[1]) + (squares[2] + squares[3]);
    for (; at < size; at += lanes) total = hn::MulAdd(at_or_zeros(at), at_or_zeros(at), total);
    const Floats norm = hn::Max(all(least_norm), hn::Sqrt(hn::SumOfLanes(floats, total)));

    // Adding 1.5 × 2²³ leaves the nearest integer in a float's low bits.
    const Floats factor = all(length) / norm;
    const auto round_two = [&](Floats first, Floats second, std::int16_t* to) HWY_ATTR {
        const Floats shift = all(0x1.8p23F);
        const auto low = hn::BitCast(shorts, hn::MulAdd(first, factor, shift));
        const auto high = hn::BitCast(shorts, hn::MulAdd(second, factor, shift));
        hn::StoreU(hn::ConcatEven(shorts, high, low), shorts, to);
    };
    for (at = 0; at + 2 * lanes <= size; at += 2 * lanes) {
        round_two(load(numbers.data() + at), load(numbers.data() + at + lanes), whole + at);
    }
    if (at < size) round_two(at_or_zeros(at), at_or_zeros(at + lanes), whole + at);
    return hn::GetLane(norm) * (1 / length);
}

constexpr std::size_t panel_columns = 2 * lanes;
constexpr std::size_t most_rows = 6;  ///< Their sums fill 12 of AVX2's 16 registers.

std::size_t panel_width() { return panel_columns; }

/// Memory that is wanted soon. A loop fetches some of it at each turn, so that none waits for it.
struct Lookahead {
    const std::int16_t* next = nullptr;
    std::size_t step = 0;
};

/// The products of a few rows with one panel. Nearly all the time is spent here.
template <std::size_t Rows>
HWY_NOINLINE void sum_products(const std::int16_t* left, std::size_t stride,
                               const std::int16_t* panel, std::size_t pairs, Lookahead ahead,
                               std::int32_t* result) {
    hn::Vec<decltype(longs)> sums[Rows][2] = {};  // NOLINT(modernize-avoid-c-arrays): registers.
    for (const std::int16_t* end = left + 2 * pairs; left != end; left += 2) {
        const auto first = hn::Load(shorts, panel);
        const auto second = hn::Load(shorts, panel + panel_columns);
        panel += 2 * panel_columns;
        __builtin_prefetch(ahead.next, 0, 2);
        ahead.next += ahead.step;
#pragma GCC unroll 6
        for (std::size_t row = 0; row < Rows; ++row) {
            std::int32_t pair = 0;
            std::memcpy(&pair, left + row * stride, sizeof pair);
            const auto repeated = hn::BitCast(shorts, hn::Set(longs, pair));
            sums[row][0] += hn::WidenMulPairwiseAdd(longs, repeated, first);
            sums[row][1] += hn::WidenMulPairwiseAdd(longs, repeated, second);
        }
    }
#pragma GCC unroll 6
    for (std::size_t row = 0; row < Rows; ++row) {
        hn::Store(sums[row][0], longs, result + row * panel_columns);
        hn::Store(sums[row][1], longs, result + row * panel_columns + lanes);
    }
}

/// Sends sums, with their biases, to place `at` of their destination.
HWY_INLINE void deliver(Floats sums, const Destination& to, std::size_t at,
                        std::size_t count = lanes) {
    if (to.addends != nullptr) sums += load(to.addends + at, count);
    store(to.rectify ? hn::Max(all(0), sums) : sums, to.values + at, count);
}

void deliver_products(const std::int32_t* sums, const Factors& factors, std::size_t first_row,
                      std::size_t rows, std::size_t first_column, const Destination to) {
    const std::size_t end = std::min(factors.columns, first_column + panel_columns);
    const float* row_units = factors.row_units + first_row;
    for (std::size_t column = first_column; column < end; column += lanes, sums += lanes) {
        const Floats units = load(factors.column_units + column);
        const Floats biases = to.biases != nullptr ? load(to.biases + column) : all(0);
        for (std::size_t row = 0; row < rows; ++row) {
            const Floats whole = hn::ConvertTo(floats, hn::Load(longs, sums + row * panel_columns));
            deliver(hn::MulAdd(whole, units * all(row_units[row]), biases), to,
                    (first_row + row) * to.stride + column, end - column);
        }
    }
}

void multiply(const Factors& factors, const Destination& to) {
    static constexpr std::array by_rows{sum_products<1>, sum_products<2>, sum_products<3>,
                                        sum_products<4>, sum_products<5>, sum_products<6>};
    const std::size_t groups = (factors.rows + most_rows - 1) / most_rows;
    const std::size_t panel_size = 2 * factors.pairs * panel_columns;
    const std::size_t step = 2 * panel_columns / std::bit_floor(groups);
    HWY_ALIGN std::array<std::int32_t, most_rows * panel_columns> sums;
    const std::int16_t* panel = factors.right;
    for (std::size_t column = 0; column < factors.columns; column += panel_columns) {
        const bool more = column + panel_columns < factors.columns || factors.more_panels;
        std::size_t fetched = more ? 0 : panel_size;
        for (std::size_t row = 0; row < factors.rows; row += most_rows) {
            const std::size_t rows = std::min(most_rows, factors.rows - row);
            for (std::size_t each = row; each < row + rows; ++each) {
                const std::size_t at = each * to.stride + column;
                __builtin_prefetch(to.values + at, 1);
                if (to.addends != nullptr) __builtin_prefetch(to.addends + at);
            }
            const Lookahead ahead = fetched < panel_size
                                        ? Lookahead{panel + panel_size + fetched, step}
                                        : Lookahead{panel, 0};
            fetched += step * factors.pairs;
            by_rows[rows - 1](factors.left + row * factors.left_stride, factors.left_stride, panel,
                              factors.pairs, ahead, sums.data());
            deliver_products(sums.data(), factors, row, rows, column, to);
        }
        panel += panel_size;
    }
}

// Winograd's polynomials are evaluated at 0, ±near, ±far and infinity. These points magnify
// rounding errors less than the usual 1 and 2.
constexpr float near = 0.625F;
constexpr float far = 1.5F;
constexpr float near2 = near * near;
constexpr float far2 = far * far;

template <std::size_t Size>
using Line = std::array<Floats, Size>;

HWY_INLINE Line<patch_span> filter_terms(const Line<3>& g) {
    const auto at = [&](float x, float divisor) HWY_ATTR {
        return hn::MulAdd(hn::MulAdd(g[2], all(x), g[1]), all(x), g[0]) * all(1 / divisor);
    };
    constexpr float by_near = 2 * near2 * (near2 - far2);
    constexpr float by_far = 2 * far2 * (far2 - near2);
    return {at(0, near2 * far2), at(near, by_near), at(-near, by_near),
            at(far, by_far),     at(-far, by_far),  g[2]};
}

HWY_INLINE Line<patch_span> patch_terms(const Line<patch_span>& d) {
    const auto outer = [&](std::size_t first) HWY_ATTR {
        return hn::MulAdd(all(near2 * far2), d[first],
                          hn::NegMulAdd(all(near2 + far2), d[first + 2], d[first + 4]));
    };
    const Floats near_even = hn::NegMulAdd(all(far2), d[2], d[4]);
    const Floats near_odd = hn::NegMulAdd(all(far2), d[1], d[3]);
    const Floats far_even = hn::NegMulAdd(all(near2), d[2], d[4]);
    const Floats far_odd = hn::NegMulAdd(all(near2), d[1], d[3]);
    return {outer(0),
            hn::MulAdd(all(near), near_odd, near_even),
            hn::NegMulAdd(all(near), near_odd, near_even),
            hn::MulAdd(all(far), far_odd, far_even),
            hn::NegMulAdd(all(far), far_odd, far_even),
            outer(1)};
}

HWY_INLINE Line<tile_side> tile_pixels(const Line<patch_span>& m) {
    const Floats near_even = m[1] + m[2];
    const Floats near_odd = m[1] - m[2];
    const Floats far_even = m[3] + m[4];
    const Floats far_odd = m[3] - m[4];
    return {m[0] + near_even + far_even, hn::MulAdd(all(near), near_odd, all(far) * far_odd),
            hn::MulAdd(all(near2), near_even, all(far2) * far_even),
            hn::MulAdd(all(near2 * near), near_odd, hn::MulAdd(all(far2 * far), far_odd, m[5]))};
}

/// Applies `Transform` to the columns of a square and then to its rows. `read(y, x)` gives the
/// square, and `write(y, x, vector)` takes the result.
template <std::size_t From, std::size_t To, Line<To> Transform(const Line<From>&)>
HWY_INLINE void transform_square(auto read, auto write) {
    std::array<Line<From>, To> rows;
#pragma GCC unroll 6
    for (std::size_t x = 0; x < From; ++x) {
        Line<From> column;
#pragma GCC unroll 6
        for (std::size_t y = 0; y < From; ++y) column[y] = read(y, x);
        const Line<To> transformed = Transform(column);
#pragma GCC unroll 6
        for (std::size_t y = 0; y < To; ++y) rows[y][x] = transformed[y];
    }
    for (std::size_t y = 0; y < To; ++y) {
        const Line<To> transformed = Transform(rows[y]);
#pragma GCC unroll 6
        for (std::size_t x = 0; x < To; ++x) write(y, x, transformed[x]);
    }
}

/// `pixel(y, x)` is where the channels of one pixel of a square begin.
template <std::size_t Side, Line<patch_span> Transform(const Line<Side>&)>
HWY_INLINE void square_to_terms(auto pixel, std::size_t channels, float* terms) {
    for (std::size_t at = 0; at < channels; at += lanes) {
        transform_square<Side, patch_span, Transform>(
            [&](std::size_t y, std::size_t x) HWY_ATTR { return load(pixel(y, x) + at); },
            [&](std::size_t y, std::size_t x, Floats term)
                HWY_ATTR { store(term, terms + (y * patch_span + x) * channels + at); });
    }
}

void filter_to_terms(const float* filter, std::size_t channels, float* terms) {
    square_to_terms<3, filter_terms>(
        [&](std::size_t y, std::size_t x) { return filter + (y * 3 + x) * channels; }, channels,
        terms);
}

void patch_to_terms(const std::array<const float*, tile_terms>& patch, std::size_t channels,
                    float* terms) {
    square_to_terms<patch_span, patch_terms>(
        [&](std::size_t y, std::size_t x) { return patch[y * patch_span + x]; }, channels, terms);
}

void terms_to_tile(const float* terms, TileExtent extent, const Destination& destination) {
    const Destination to = destination;  // No store can change a copy, so it stays in registers.
    for (std::size_t at = 0; at < to.stride; at += lanes) {
        const Floats biases = load(to.biases + at);
        transform_square<patch_span, tile_side, tile_pixels>(
            [&](std::size_t y, std::size_t x)
                HWY_ATTR { return load(terms + (y * patch_span + x) * to.stride + at); },
            [&](std::size_t y, std::size_t x, Floats sums) HWY_ATTR {
                if (y >= extent.rows || x >= extent.columns) return;
                deliver(sums + biases, to, (y * extent.map_width + x) * to.stride + at);
            });
    }
}

void apply_gelu(std::span<float> numbers) {
    // Abramowitz and Stegun's 7.1.28: erfc(z) is a polynomial to the power -16, within 3e-7.
    constexpr std::array coefficients{0.0002765672F, 0.0001520143F, 0.0092705272F,
                                      0.0422820123F, 0.0705230784F, 1.0F};
    for (std::size_t at = 0; at < numbers.size(); at += lanes) {
        const Floats x = load(&numbers[at], numbers.size() - at);
        const Floats z = hn::Min(hn::Abs(x) * all(1 / std::numbers::sqrt2_v<float>), all(6));
        Floats power = all(0.0000430638F);
        for (const float next : coefficients) power = hn::MulAdd(power, z, all(next));
        for (int squaring = 0; squaring < 4; ++squaring) power *= power;
        const Floats gelu = hn::Max(all(0), x) - all(0.5F) * hn::Abs(x) / power;
        store(gelu, &numbers[at], numbers.size() - at);
    }
}

void apply_softmax(std::span<float> numbers) {
    const std::size_t size = numbers.size();
    Floats highest = all(numbers[0]);
    for (std::size_t at = 0; at < size; at += lanes) {
        highest = hn::Max(highest, at + lanes <= size
                                       ? load(&numbers[at])
                                       : hn::LoadNOr(highest, floats, &numbers[at], size - at));
    }
    highest = hn::MaxOfLanes(floats, highest);
    Floats total = all(0);
    for (std::size_t at = 0; at < size; at += lanes) {
        constexpr float negligible = -30;  // Lower ones would give slow subnormal numbers.
        const Floats gaps = hn::Max(all(negligible), load(&numbers[at], size - at) - highest);
        const Floats odds = hn::Exp(floats, gaps);
        total += hn::IfThenElseZero(hn::FirstN(floats, std::min(lanes, size - at)), odds);
        store(odds, &numbers[at], size - at);
    }
    const Floats factor = all(1) / hn::SumOfLanes(floats, total);
    for (std::size_t at = 0; at < size; at += lanes) {
        store(load(&numbers[at], size - at) * factor, &numbers[at], size - at);
    }
}

void normalize(std::span<const float> numbers, const float* gains, const float* biases,
               float epsilon, float* normalized) {
    const std::size_t size = numbers.size();
    Floats total = all(0);
    for (std::size_t at = 0; at < size; at += lanes) total += load(&numbers[at], size - at);
    const Floats mean = hn::SumOfLanes(floats, total) / all(size);
    Floats squares = all(0);
    for (std::size_t at = 0; at < size; at += lanes) {
        const Floats gaps = hn::IfThenElseZero(hn::FirstN(floats, std::min(lanes, size - at)),
                                               load(&numbers[at], size - at) - mean);
        squares = hn::MulAdd(gaps, gaps, squares);
    }
    const Floats factor = all(1 / std::sqrt(hn::ReduceSum(floats, squares) / size + epsilon));
    for (std::size_t at = 0; at < size; at += lanes) {
        const std::size_t left = size - at;
        const Floats standard = (load(&numbers[at], left) - mean) * factor;
        store(hn::MulAdd(standard, load(gains + at, left), load(biases + at, left)),
              normalized + at, left);
    }
}

}  // namespace
}  // namespace keyreel::pretrained::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace keyreel::pretrained {

HWY_EXPORT(round_to_integers);
HWY_EXPORT(panel_width);
HWY_EXPORT(multiply);
HWY_EXPORT(filter_to_terms);
HWY_EXPORT(patch_to_terms);
HWY_EXPORT(terms_to_tile);
HWY_EXPORT(apply_gelu);
HWY_EXPORT(apply_softmax);
HWY_EXPORT(normalize);

float round_to_integers(std::span<const float> numbers, std::int16_t* whole) {
    return HWY_DYNAMIC_DISPATCH(round_to_integers)(numbers, whole);
}

std::size_t panel_width() { return HWY_DYNAMIC_DISPATCH(panel_width)(); }

void multiply(const Factors& factors, const Destination& to) {
    HWY_DYNAMIC_DISPATCH(multiply)(factors, to);
}

void filter_to_terms(const float* filter, std::size_t channels, float* terms) {
    HWY_DYNAMIC_DISPATCH(filter_to_terms)(filter, channels, terms);
}

void patch_to_terms(const std::array<const float*, tile_terms>& patch, std::size_t channels,
                    float* terms) {
    HWY_DYNAMIC_DISPATCH(patch_to_terms)(patch, channels, terms);
}

void terms_to_tile(const float* terms, TileExtent extent, const Destination& to) {
    HWY_DYNAMIC_DISPATCH(terms_to_tile)(terms, extent, to);
}

void apply_gelu(std::span<float> numbers) { HWY_DYNAMIC_DISPATCH(apply_gelu)(numbers); }

void apply_softmax(std::span<float> numbers) { HWY_DYNAMIC_DISPATCH(apply_softmax)(numbers); }

void normalize(std::span<const float> numbers, const float* gains, const float* biases,
               float epsilon, float* normalized) {
    HWY_DYNAMIC_DISPATCH(normalize)(numbers, gains, biases, epsilon, normalized);
}

}  // namespace keyreel::pretrained
#endif
