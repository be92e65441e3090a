#include "evaluate/targets.hpp"

#include "evaluate/votes.hpp"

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

/// Row means of the sum of `terms`, stretched to span 0 to 1.
std::vector<float> stretched_targets(std::span<const Steps> terms, const Panel& panel,
                                     std::span<const double> times) {
    const std::vector<double> sums = row_means(sum_of(terms), panel, times);
    std::vector<float> targets(times.size());
    if (sums.empty()) return targets;
    auto [low, high] = std::ranges::minmax(sums);
    if (high - low < 1e-9) {  // Nothing to stretch: the labels' own scale serves.
        const bool graded = panel.kind == datasets::LabelKind::grades;
        const auto count = static_cast<double>(terms.size());
        low = count * (graded ? 1 : 0);
        high = count * (graded ? 5 : 1);
    }
    std::ranges::transform(sums, targets.begin(), [&](double sum) {
        return static_cast<float>(std::clamp((sum - low) / (high - low), 0.0, 1.0));
    });
    return targets;
}

}  // namespace

std::vector<float> union_targets(const Panel& panel, std::span<const double> times) {
    const auto rounded = [](double share) { return is_mostly(share) ? 1 : 0; };
    const Steps votes = panel.summaries().empty() ? Steps() : sum_of(panel.summaries());
    std::vector<float> targets(times.size());
    if (panel.kind == datasets::LabelKind::grades && votes.sum() == 0) {
        // All zeros would teach that even what people graded highest is unwanted.
        std::ranges::transform(stretched_targets(panel.labels, panel, times), targets.begin(),
                               rounded);
    } else {
        std::ranges::transform(row_means(where_positive(votes), panel, times), targets.begin(),
                               rounded);
    }
    return targets;
}

std::vector<float> mean_targets(const Panel& panel, std::span<const double> times) {
    if (panel.importance.frames() > 0)
        return stretched_targets({&panel.importance, 1}, panel, times);
    const bool is_one_choice =
        panel.kind != datasets::LabelKind::grades && panel.labels.size() == 1;
    return is_one_choice ? union_targets(panel, times)
                         : stretched_targets(panel.labels, panel, times);
}

std::vector<float> informative_targets(const Panel& panel, std::span<const double> times) {
    const std::vector<bool> informative = SecondVotes(panel).informative();
    std::vector<float> targets(times.size());
    std::ranges::transform(times, targets.begin(), [&](double time) {
        const auto second = static_cast<std::size_t>(time);
        return second < informative.size() && informative[second] ? 1.0F : 0.0F;
    });
    return targets;
}

}  // namespace keyreel::evaluate
