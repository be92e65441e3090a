#include "segment/shot_finding.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <ranges>
#include <tuple>

namespace keyreel::segment {
namespace {

std::tuple<bool, bool, float> precedence(const Finding& finding) {
    const Transition kind = finding.boundary.transition;
    return {kind == Transition::fade, kind == Transition::dissolve, finding.strength};
}

}  // namespace

Finding transition_over(Transition kind, FrameRange mixed) {
    return {.boundary = {.frame = mixed.first + (mixed.size() / 2),
                         .transition = kind,
                         .blend = mixed.empty() ? std::nullopt : std::optional(mixed)},
            .explains = {mixed.first, mixed.end + 1}};
}

bool contradict(const Finding& a, const Finding& b) {
    return a.explains.first < b.explains.end && b.explains.first < a.explains.end;
}

std::vector<Finding> settle(std::vector<Finding> findings) {
    std::ranges::stable_sort(findings, std::greater{}, precedence);
    std::map<std::int64_t, Finding> kept;
    for (const Finding& finding : findings) {
        const auto next = kept.lower_bound(finding.boundary.frame);
        if ((next == kept.end() || !contradict(finding, next->second)) &&
            (next == kept.begin() || !contradict(finding, std::prev(next)->second))) {
            kept.emplace(finding.boundary.frame, finding);
        }
    }
    const auto standing = std::views::values(kept);
    return {standing.begin(), standing.end()};
}

}  // namespace keyreel::segment
