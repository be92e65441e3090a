#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// The learners' inner loops, for the widest vectors that the processor has.

namespace keyreel::learn {

/// Of `a` and as many numbers from `b`.
[[nodiscard]] float dot(std::span<const float> a, const float* b);

/// In doubles, which keep near ties apart and never overflow.
[[nodiscard]] double squared_distance(std::span<const float> a, const float* b);

/// Adds `factor` times as many `terms` to `sums`.
void add_scaled(std::span<float> sums, float factor, const float* terms);

/// The cross-entropy of `targets` with a linear model's probabilities for `rows`, summed. `point`
/// is a slope for each column, then the intercept. The derivatives by those are added to
/// `gradient`.
[[nodiscard]] double cross_entropy(std::span<const float* const> rows, const float* targets,
                                   std::span<const float> point, float* gradient);

/// A panel is a matrix of this many columns, stored row after row.
constexpr std::size_t panel_width = 32;

/// A matrix whose element (row, column) is at `row * row_step + column * column_step`.
struct StridedMatrix {
    const float* values;
    std::size_t rows;
    std::size_t columns;
    std::size_t row_step;
    std::size_t column_step;
};

/// Sets the panel `product` to `left` times `panel`.
void multiply(const StridedMatrix& left, const float* panel, float* product);

/// Sets bit j of `marks[i]` unless element (i, j) of `panel` is below `row_bars[i] +
/// column_bars[j]`.
void mark_high(const float* panel, const float* row_bars, const float* column_bars,
               std::span<std::uint32_t> marks);

enum class Impurity : std::uint8_t { gini, entropy };

/// Rates the ways to cut a list in two, and returns the best rating. `weights` and `sums` (of
/// weighted targets) are running totals over the list's `count` items, at least two. `gains[i]`
/// rises with the impurity removed by cutting after item i, and compares among lists with the same
/// totals. All three arrays have room for `panel_width` more.
[[nodiscard]] float rate_cuts(Impurity impurity, const float* weights, const float* sums,
                              std::size_t count, float* gains);

}  // namespace keyreel::learn
