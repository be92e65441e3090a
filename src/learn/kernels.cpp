#include "learn/kernels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

// The targets left out would compile the same loops again, or have vectors of no fixed size.
#define HWY_DISABLED_TARGETS                                                           \
    (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2 | \
     HWY_ALL_SVE | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learn/kernels.cpp"
#include <hwy/foreach_target.h>
// Highway's other headers must follow that one.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace keyreel::learn::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> floats;
constexpr std::size_t lanes = hn::MaxLanes(floats);
using Floats = hn::Vec<decltype(floats)>;

Floats load(const float* values) { return hn::LoadU(floats, values); }
/// At most `count` values, then zeros.
Floats load(const float* values, std::size_t count) { return hn::LoadN(floats, values, count); }
Floats all(float value) { return hn::Set(floats, value); }

float dot(std::span<const float> a, const float* b) {
    Floats even = all(0);
    Floats odd = all(0);
    std::size_t at = 0;
    for (; at + 2 * lanes <= a.size(); at += 2 * lanes) {
        even = hn::MulAdd(load(&a[at]), load(b + at), even);
        odd = hn::MulAdd(load(&a[at + lanes]), load(b + at + lanes), odd);
    }
    for (; at < a.size(); at += lanes) {
        even = hn::MulAdd(load(&a[at], a.size() - at), load(b + at, a.size() - at), even);
    }
    return hn::ReduceSum(floats, even + odd);
}

double squared_distance(std::span<const float> a, const float* b) {
    constexpr hn::ScalableTag<double> doubles;
    constexpr hn::Rebind<float, decltype(doubles)> few_floats;
    auto squares = hn::Zero(doubles);
    std::size_t at = 0;
    for (; at + hn::Lanes(doubles) <= a.size(); at += hn::Lanes(doubles)) {
        const auto gap = hn::PromoteTo(doubles, hn::LoadU(few_floats, &a[at])) -
                         hn::PromoteTo(doubles, hn::LoadU(few_floats, b + at));
        squares = hn::MulAdd(gap, gap, squares);
    }
    double sum = hn::ReduceSum(doubles, squares);
    for (; at < a.size(); ++at) sum += std::pow(double{a[at]} - b[at], 2);
    return sum;
}

void add_scaled(std::span<float> sums, float factor, const float* terms) {
    std::size_t at = 0;
    for (; at + lanes <= sums.size(); at += lanes) {
        hn::StoreU(hn::MulAdd(all(factor), load(terms + at), load(&sums[at])), floats, &sums[at]);
    }
    for (; at < sums.size(); ++at) sums[at] += factor * terms[at];
}

/// Adds each of `rows`, times its factor, to `sums`.
void add_rows(std::span<float> sums, const float* factors, std::span<const float* const> rows) {
    for (std::size_t at = 0; at < sums.size(); at += lanes) {
        const std::size_t count = sums.size() - at;
        Floats sum = load(&sums[at], count);
        for (std::size_t row = 0; row < rows.size(); ++row) {
            sum = hn::MulAdd(all(factors[row]), load(rows[row] + at, count), sum);
        }
        hn::StoreN(sum, floats, &sums[at], count);
    }
}

double cross_entropy(std::span<const float* const> rows, const float* targets,
                     std::span<const float> point, float* gradient) {
    const std::span<const float> slopes = point.first(point.size() - 1);
    double total = 0;
    // A row to each lane. They are still in the cache when their errors are known.
    for (std::size_t first = 0; first < rows.size(); first += lanes) {
        const std::size_t count = std::min(lanes, rows.size() - first);
        std::array<float, lanes> each{};
        for (std::size_t row = 0; row < count; ++row) each[row] = dot(slopes, rows[first + row]);
        const Floats margin = load(each.data()) + all(point.back());
        const Floats target = load(targets + first, count);
        // The odds of the less likely class. The bound keeps products from being subnormal.
        const Floats odds = hn::Exp(floats, hn::Max(hn::Neg(hn::Abs(margin)), all(-40)));
        const auto positive = margin > all(0);
        const Floats wrong_share = hn::IfThenElse(positive, all(1) - target, target);
        const Floats loss = hn::Log1p(floats, odds) + wrong_share * hn::Abs(margin);
        const Floats error = hn::IfThenElse(positive, all(1), odds) / (all(1) + odds) - target;
        total += hn::MaskedReduceSum(floats, hn::FirstN(floats, count), loss);
        gradient[slopes.size()] += hn::MaskedReduceSum(floats, hn::FirstN(floats, count), error);
        hn::StoreU(error, floats, each.data());
        add_rows({gradient, slopes.size()}, each.data(), rows.subspan(first, count));
    }
    return total;
}

/// Six rows by two vectors of the product fill twelve of the sixteen registers.
constexpr std::size_t tile_rows = 6;

/// `panel` and `product` point at the tile's first column. A tile that overhangs repeats a row.
void multiply_tile(const StridedMatrix& left, std::size_t first_row, const float* panel,
                   float* product) {
    struct Row {
        std::size_t number;
        const float* factors;
        Floats low;
        Floats high;
    };
    std::array<Row, tile_rows> tile;
    for (Row& row : tile) {
        const std::size_t number = std::min(first_row++, left.rows - 1);
        row = {number, left.values + number * left.row_step, all(0), all(0)};
    }
    for (std::size_t column = 0; column < left.columns; ++column) {
        const Floats low = load(panel + column * panel_width);
        const Floats high = load(panel + column * panel_width + lanes);
        for (Row& row : tile) {
            const Floats factor = all(row.factors[column * left.column_step]);
            row.low = hn::MulAdd(factor, low, row.low);
            row.high = hn::MulAdd(factor, high, row.high);
        }
    }
    for (const Row& row : tile) {
        hn::StoreU(row.low, floats, product + row.number * panel_width);
        hn::StoreU(row.high, floats, product + row.number * panel_width + lanes);
    }
}

void multiply(const StridedMatrix& left, const float* panel, float* product) {
    for (std::size_t row = 0; row < left.rows; row += tile_rows) {
        for (std::size_t column = 0; column < panel_width; column += 2 * lanes) {
            multiply_tile(left, row, panel + column, product + column);
        }
    }
}

void mark_high(const float* panel, const float* row_bars, const float* column_bars,
               std::span<std::uint32_t> marks) {
    for (std::size_t row = 0; row < marks.size(); ++row) {
        std::uint32_t below = 0;
        for (std::size_t column = 0; column < panel_width; column += lanes) {
            const Floats bar = all(row_bars[row]) + load(column_bars + column);
            below |= hn::BitsFromMask(floats, load(panel + row * panel_width + column) < bar)
                     << column;
        }
        marks[row] = ~below;
    }
}

/// Minus the entropy of a part, times its weight.
Floats order(Floats weight, Floats sum) {
    const auto term = [&](Floats part) HWY_ATTR {
        return part * hn::Log(floats, hn::Max(part / weight, all(1e-20F)));
    };
    return term(sum) + term(weight - sum);
}

float rate_cuts(Impurity impurity, const float* weights, const float* sums, std::size_t count,
                float* gains) {
    const std::size_t cuts = count - 1;
    const Floats total_weight = all(weights[cuts]);
    const Floats total_sum = all(sums[cuts]);
    const Floats mean = total_sum / total_weight;
    Floats best = all(std::numeric_limits<float>::lowest());
    for (std::size_t cut = 0; cut < cuts; cut += lanes) {
        const Floats weight = load(weights + cut);
        const Floats sum = load(sums + cut);
        const Floats excess = sum - weight * mean;
        const Floats gain =
            impurity == Impurity::gini
                ? excess * excess / (weight * (total_weight - weight))
                : order(weight, sum) + order(total_weight - weight, total_sum - sum);
        hn::StoreU(gain, floats, gains + cut);
        best = hn::IfThenElse(hn::And(hn::FirstN(floats, cuts - cut), gain > best), gain, best);
    }
    return hn::ReduceMax(floats, best);
}

}  // namespace
}  // namespace keyreel::learn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace keyreel::learn {

HWY_EXPORT(dot);
HWY_EXPORT(squared_distance);
HWY_EXPORT(add_scaled);
HWY_EXPORT(cross_entropy);
HWY_EXPORT(multiply);
HWY_EXPORT(mark_high);
HWY_EXPORT(rate_cuts);

float dot(std::span<const float> a, const float* b) { return HWY_DYNAMIC_DISPATCH(dot)(a, b); }

double squared_distance(std::span<const float> a, const float* b) {
    return HWY_DYNAMIC_DISPATCH(squared_distance)(a, b);
}

void add_scaled(std::span<float> sums, float factor, const float* terms) {
    HWY_DYNAMIC_DISPATCH(add_scaled)(sums, factor, terms);
}

double cross_entropy(std::span<const float* const> rows, const float* targets,
                     std::span<const float> point, float* gradient) {
    return HWY_DYNAMIC_DISPATCH(cross_entropy)(rows, targets, point, gradient);
}

void multiply(const StridedMatrix& left, const float* panel, float* product) {
    HWY_DYNAMIC_DISPATCH(multiply)(left, panel, product);
}

void mark_high(const float* panel, const float* row_bars, const float* column_bars,
               std::span<std::uint32_t> marks) {
    HWY_DYNAMIC_DISPATCH(mark_high)(panel, row_bars, column_bars, marks);
}

float rate_cuts(Impurity impurity, const float* weights, const float* sums, std::size_t count,
                float* gains) {
    return HWY_DYNAMIC_DISPATCH(rate_cuts)(impurity, weights, sums, count, gains);
}

}  // namespace keyreel::learn
#endif
