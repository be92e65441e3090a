#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// The selectors' inner loops, for the widest vectors that the processor has.

namespace keyreel::select {

/// Where each of some rows of equal width begins.
using Rows = std::span<const float* const>;

/// Sets `results[i * stride + j]` to the squared distance between `a[i]` and `b[j]`.
void squared_distances(Rows a, Rows b, std::size_t width, float* results, std::size_t stride);

/// The same with their dot product.
void dot_products(Rows a, Rows b, std::size_t width, float* results, std::size_t stride);

/// Over the places of `a`: the sum of the lesser of it and `b`.
[[nodiscard]] float sum_of_lesser(std::span<const float> a, const float* b);

/// Over the places of `a`: the sum of how far it exceeds `b`, where it does.
[[nodiscard]] double sum_of_excess(std::span<const float> a, const float* b);

/// The greatest of `values`, or 0 if that is more.
[[nodiscard]] float greatest_of(std::span<const float> values);

/// For each point, adds to `losses[slots[point]]` how far its cost, held to at most `second`, lies
/// above `best`.
void add_losses(std::span<const float> costs, const float* best, const float* second,
                const std::uint32_t* slots, double* losses);

/// `a` and `b` each hold `sets` sets of `words` words. Sets `counts[i * sets + j]` to the number of
/// bits that set i of `a` shares with set j of `b`. `sets` is a multiple of four.
void count_shared_bits(const std::uint64_t* a, const std::uint64_t* b, std::size_t sets,
                       std::size_t words, std::uint32_t* counts);

}  // namespace keyreel::select
