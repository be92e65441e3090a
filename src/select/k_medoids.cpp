#include "select/k_medoids.hpp"

#include <algorithm>
#include <numeric>
#include <queue>
#include <utility>

namespace keyreel::select {
namespace {

/// How each point is served by the chosen candidates.
struct Service {
    std::vector<std::size_t> slot;  ///< Of its best one, in the list of the chosen.
    std::vector<float> best;
    std::vector<float> second;

    /// `ceiling` is the cost of a point that has no candidate, or no second one.
    Service(const CostMatrix& matrix, std::span<const std::size_t> chosen, float ceiling)
        : slot(matrix.points), best(matrix.points, ceiling), second(best) {
        for (std::size_t i = 0; i < chosen.size(); ++i) add(matrix.row(chosen[i]), i);
    }

    void add(std::span<const float> costs, std::size_t new_slot) {
        for (std::size_t point = 0; point < costs.size(); ++point) {
            second[point] = std::min(second[point], std::max(best[point], costs[point]));
            if (costs[point] < best[point]) {
                best[point] = costs[point];
                slot[point] = new_slot;
            }
        }
    }

    [[nodiscard]] double saving(std::span<const float> costs) const {
        double sum = 0;
        for (std::size_t point = 0; point < costs.size(); ++point) {
            sum += std::max(best[point] - costs[point], 0.0F);
        }
        return sum;
    }
};

std::vector<std::size_t> greedy(const CostMatrix& matrix, std::size_t count, float ceiling) {
    std::vector<std::size_t> chosen;
    Service service(matrix, chosen, ceiling);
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
    const float ceiling = std::ranges::max(matrix.costs);
    std::vector<std::size_t> chosen = greedy(matrix, count, ceiling);
    Service service(matrix, chosen, ceiling);
    // Rounding must not pass for a gain, or swaps could go round in a circle.
    const double least_gain = 1e-6 * std::reduce(service.best.begin(), service.best.end(), 0.0);

    std::vector<double> loss(count);
    for (std::size_t candidate = 0, tried = 0; tried < matrix.candidates;
         candidate = (candidate + 1) % matrix.candidates, ++tried) {
        if (std::ranges::find(chosen, candidate) != chosen.end()) continue;
        // With the candidate added, what would dropping each of the chosen lose?
        const auto costs = matrix.row(candidate);
        std::ranges::fill(loss, 0);
        for (std::size_t point = 0; point < matrix.points; ++point) {
            loss[service.slot[point]] +=
                std::clamp(costs[point], service.best[point], service.second[point]) -
                service.best[point];
        }
        const auto cheapest = std::ranges::min_element(loss);
        if (service.saving(costs) - *cheapest > least_gain) {
            chosen[cheapest - loss.begin()] = candidate;
            service = Service(matrix, chosen, ceiling);
            tried = 0;
        }
    }
    std::ranges::sort(chosen);
    return chosen;
}

}  // namespace keyreel::select
