#include "select/k_medoids.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <queue>
#include <utility>

#include "select/kernels.hpp"

namespace keyreel::select {
namespace {

/// How each point is served by the chosen candidates.
struct Service {
    float ceiling;                    ///< The cost of a point without a candidate, or a second one.
    std::vector<std::uint32_t> slot;  ///< Of its best one, in the list of the chosen.
    std::vector<float> best;
    std::vector<float> second;

    explicit Service(const CostMatrix& matrix)
        : ceiling(greatest_of(matrix.costs)),
          slot(matrix.points),
          best(matrix.points, ceiling),
          second(best) {}

    void offer(std::size_t point, float cost, std::size_t from_slot) {
        second[point] = std::min(second[point], std::max(best[point], cost));
        slot[point] = cost < best[point] ? from_slot : slot[point];
        best[point] = std::min(best[point], cost);
    }

    void add(std::span<const float> costs, std::size_t new_slot) {
        for (std::size_t point = 0; point < costs.size(); ++point) {
            offer(point, costs[point], new_slot);
        }
    }

    /// `chosen[changed]` has taken the place of the candidate with the `old` costs.
    void exchange(const CostMatrix& matrix, std::span<const std::size_t> chosen,
                  std::size_t changed, std::span<const float> old) {
        for (std::size_t point = 0; point < matrix.points; ++point) {
            if (old[point] > second[point]) {
                offer(point, matrix.row(chosen[changed])[point], changed);
                continue;
            }
            best[point] = second[point] = ceiling;
            for (std::size_t i = 0; i < chosen.size(); ++i) {
                offer(point, matrix.row(chosen[i])[point], i);
            }
        }
    }

    [[nodiscard]] double saving(std::span<const float> costs) const {
        return sum_of_excess(best, costs.data());
    }
};

std::vector<std::size_t> greedy(const CostMatrix& matrix, std::size_t count, Service& service) {
    std::vector<std::size_t> chosen;
    // Savings only shrink, so a candidate that still leads after an update is the best.
    std::priority_queue<std::pair<double, std::size_t>> queue;
    for (std::size_t i = 0; i < matrix.candidates; ++i)
        queue.emplace(service.saving(matrix.row(i)), i);
    while (chosen.size() < count) {
        const std::size_t candidate = queue.top().second;
        queue.pop();
        const double saving = service.saving(matrix.row(candidate));
        if (!queue.empty() && saving < queue.top().first) {
            queue.emplace(saving, candidate);
        } else {
            service.add(matrix.row(candidate), chosen.size());
            chosen.push_back(candidate);
        }
    }
    return chosen;
}

}  // namespace

std::vector<std::size_t> k_medoids(const CostMatrix& matrix, std::size_t count) {
    Service service(matrix);
    std::vector<std::size_t> chosen = greedy(matrix, count, service);
    // Rounding must not pass for a gain, or swaps could go round in a circle.
    const double least_gain = 1e-6 * std::reduce(service.best.begin(), service.best.end(), 0.0);

    std::vector<double> loss(count);
    for (std::size_t candidate = 0, tried = 0; tried < matrix.candidates;
         candidate = (candidate + 1) % matrix.candidates, ++tried) {
        if (std::ranges::find(chosen, candidate) != chosen.end()) continue;
        // With the candidate added, what would dropping each of the chosen lose?
        const auto costs = matrix.row(candidate);
        std::ranges::fill(loss, 0);
        add_losses(costs, service.best.data(), service.second.data(), service.slot.data(),
                   loss.data());
        const auto cheapest = std::ranges::min_element(loss);
        if (service.saving(costs) - *cheapest > least_gain) {
            const std::size_t slot = cheapest - loss.begin();
            const std::size_t dropped = std::exchange(chosen[slot], candidate);
            service.exchange(matrix, chosen, slot, matrix.row(dropped));
            tried = 0;
        }
    }
    std::ranges::sort(chosen);
    return chosen;
}

}  // namespace keyreel::select
