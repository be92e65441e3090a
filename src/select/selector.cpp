#include "select/selector.hpp"

#include <algorithm>
#include <utility>

#include "core/threads.hpp"
#include "select/blocks.hpp"
#include "select/distances.hpp"
#include "select/k_medoids.hpp"
#include "select/shortest_path.hpp"

namespace keyreel::select {
namespace {

Matrix distances_for(Selector selector, std::span<const Candidate> candidates,
                     const RunOptions& run) {
    std::vector<const float*> rows;
    std::vector<double> weights;
    for (const Candidate& candidate : candidates) {
        rows.push_back(candidate.values.data());
        weights.push_back(candidate.weight);
    }
    const WeightedRows set{rows, candidates.front().values.size(), weights};
    switch (selector) {
        case Selector::mahalanobis:
            return mahalanobis_distances(set, run);
        case Selector::information:
            return information_distances(set, run);
        default:
            return euclidean_distances(set, run);
    }
}

/// Keeps the rows at `places`, with each distance times the weight of the point that it leads to.
CostMatrix weighted_costs(Matrix distances, std::span<const std::size_t> places,
                          std::span<const Candidate> points) {
    std::vector<float> weights(points.size());
    std::ranges::transform(points, weights.begin(), &Candidate::weight);
    for (std::size_t i = 0; i < places.size(); ++i) {
        std::ranges::transform(distances.row(places[i]), weights, distances.row(i).begin(),
                               std::multiplies{});
    }
    distances.values.resize(places.size() * points.size());
    return {places.size(), points.size(), std::move(distances.values)};
}

/// `places` are those of the candidates that may be picked.
void select_in_block(Selector selector, std::span<const Candidate> block,
                     std::span<const std::size_t> places, std::size_t count, const RunOptions& run,
                     std::vector<Pick>& picks) {
    const CostMatrix matrix = weighted_costs(distances_for(selector, block, run), places, block);
    // One frame makes no path.
    const std::vector<std::size_t> chosen =
        selector == Selector::k_medoids || count == 1
            ? k_medoids(matrix, count)
            : shortest_path(matrix, places, count, thread_count(run.threads));

    const std::size_t first = picks.size();
    for (const std::size_t i : chosen) picks.push_back({.frame = block[places[i]].number});
    for (std::size_t point = 0; point < block.size(); ++point) {
        const auto nearest = std::ranges::min_element(chosen, {}, [&](std::size_t i) {
            return std::pair(matrix.row(i)[point], places[i] != point);
        });
        picks[first + (nearest - chosen.begin())].seconds += block[point].weight;
    }
}

}  // namespace

std::vector<Pick> run_selector(Selector selector, std::span<const Candidate> candidates,
                               std::size_t count, int worst_flaw, const RunOptions& run) {
    const auto may_be_picked = [&](const Candidate& row) { return row.flaw <= worst_flaw; };
    std::vector<Pick> picks;
    share_among_blocks(candidates, most_compared_rows, count, may_be_picked,
                       [&](std::span<const Candidate> block, std::size_t due) {
                           std::vector<std::size_t> places;
                           for (std::size_t i = 0; i < block.size(); ++i) {
                               if (may_be_picked(block[i])) places.push_back(i);
                           }
                           select_in_block(selector, block, places, due, run, picks);
                       });
    return picks;
}

}  // namespace keyreel::select
