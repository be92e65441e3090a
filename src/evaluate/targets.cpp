#include "evaluate/targets.hpp"

#include <stdexcept>

namespace keyreel::evaluate {
namespace {

/// The mean of `steps` over each row that begins before the labels end.
std::vector<double> row_means(const Steps& steps, const Panel& panel,
                              std::span<const double> times) {
    const auto frames = static_cast<double>(panel.frames);
    std::vector<double> edges(times.size());
    std::ranges::transform(times, edges.begin(),
                           [&](double time) { return time / panel.frame_seconds; });
    edges.push_back(edges.size() < 2 ? frames : (2 * edges.back()) - edges[edges.size() - 2]);
    while (edges.size() > 1 && edges[edges.size() - 2] >= frames) edges.pop_back();
    return steps.means(edges);
}

}  // namespace

std::vector<float> union_targets(const Panel& panel, std::span<const double> times) {
    if (panel.summaries().empty()) throw std::logic_error("grades need segments for a summary");
    std::vector<float> targets(times.size());
    std::ranges::transform(row_means(where_positive(sum_of(panel.summaries())), panel, times),
                           targets.begin(), [](double mean) { return is_mostly(mean) ? 1 : 0; });
    return targets;
}

std::vector<float> mean_targets(const Panel& panel, std::span<const double> times) {
    const bool graded = panel.kind == datasets::LabelKind::grades;
    if (!graded && panel.labels.size() == 1) return union_targets(panel, times);

    const std::vector<double> sums = row_means(sum_of(panel.labels), panel, times);
    std::vector<float> targets(times.size());
    if (sums.empty()) return targets;
    auto [low, high] = std::ranges::minmax(sums);
    if (high - low < 1e-9) {  // Nothing to stretch: the labels' own scale serves.
        const auto people = static_cast<double>(panel.labels.size());
        low = people * (graded ? 1 : 0);
        high = people * (graded ? 5 : 1);
    }
    std::ranges::transform(sums, targets.begin(), [&](double sum) {
        return static_cast<float>(std::clamp((sum - low) / (high - low), 0.0, 1.0));
    });
    return targets;
}

}  // namespace keyreel::evaluate
