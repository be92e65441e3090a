#include "select/shortest_path.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>

#include "core/matrix.hpp"
#include "core/parallel_for.hpp"
#include "select/kernels.hpp"

namespace keyreel::select {
namespace {

/// Element (to, from) is the cost of the points between two candidates, for edges that skip up to
/// `most_skipped` others.
Matrix edge_costs(const CostMatrix& matrix, std::span<const std::size_t> places,
                  std::size_t most_skipped, int threads) {
    constexpr std::size_t rows_in_cache = 16;
    Matrix edges(matrix.candidates, matrix.candidates);
    parallel_blocks(edges.rows, rows_in_cache, threads, [&](std::size_t first, std::size_t end) {
        for (std::size_t from = first - std::min(first, most_skipped + 1); from < end; ++from) {
            const std::size_t next = places[from] + 1;
            for (std::size_t to = std::max(first, from + 1); to < end; ++to) {
                edges.row(to)[from] = sum_of_lesser(
                    matrix.row(from).subspan(next, places[to] - next), &matrix.row(to)[next]);
            }
        }
    });
    return edges;
}

}  // namespace

std::vector<std::size_t> shortest_path(const CostMatrix& matrix,
                                       std::span<const std::size_t> places, std::size_t count,
                                       int threads) {
    // After `step` edges that skip `skipped` candidates in all, a path is at their sum.
    const std::size_t to_skip = matrix.candidates - count;
    const Matrix edges = edge_costs(matrix, places, to_skip, threads);
    std::vector<double> length(to_skip + 1, std::numeric_limits<double>::infinity());
    length.front() = 0;
    std::vector skipped_before(count, std::vector<std::uint32_t>(to_skip + 1));
    for (std::size_t step = 1; step < count; ++step) {
        // Downwards, so that the lengths below are still those of the step before.
        for (std::size_t skipped = to_skip + 1; skipped-- > 0;) {
            const auto arrivals = edges.row(step + skipped).subspan(step - 1);
            double least = std::numeric_limits<double>::infinity();
            for (std::size_t before = 0; before <= skipped; ++before) {
                if (length[before] + arrivals[before] >= least) continue;
                least = length[before] + arrivals[before];
                skipped_before[step][skipped] = before;
            }
            length[skipped] = least;
        }
    }

    std::vector<std::size_t> path(count);
    for (std::size_t step = count - 1, skipped = to_skip; step > 0; --step) {
        path[step] = step + skipped;
        skipped = skipped_before[step][skipped];
    }
    return path;
}

}  // namespace keyreel::select
