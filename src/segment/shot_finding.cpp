#include "segment/shot_finding.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <tuple>

namespace keyreel::segment {
namespace {

std::tuple<bool, bool, float> precedence(const Finding& finding) {
    const Transition kind = finding.boundary.transition;
    return {kind == Transition::fade, kind == Transition::dissolve, finding.strength};
}

}  // namespace

Finding transition_between(Transition kind, std::int64_t before, std::int64_t after) {
    Finding finding{.boundary = {.frame = after}, .explains = {before + 1, after + 1}};
    if (kind != Transition::cut) {
        finding.boundary = {(before + 1 + after) / 2, kind, FrameRange{before + 1, after}};
    }
    return finding;
}

bool contradict(const Finding& a, const Finding& b) {
    return a.explains.contains(b.boundary.frame) || b.explains.contains(a.boundary.frame);
}

std::vector<Boundary> settle(std::vector<Finding> findings) {
    std::ranges::stable_sort(findings, std::greater{}, precedence);
    std::map<std::int64_t, Finding> kept;
    for (const Finding& finding : findings) {
        const auto next = kept.lower_bound(finding.boundary.frame);
        if ((next == kept.end() || !contradict(finding, next->second)) &&
            (next == kept.begin() || !contradict(finding, std::prev(next)->second))) {
            kept.emplace(finding.boundary.frame, finding);
        }
    }
    std::vector<Boundary> boundaries;
    for (const auto& [frame, finding] : kept) {
        if (finding.begins_shot) {
            boundaries.push_back(finding.boundary);
        }
    }
    return boundaries;
}

}  // namespace keyreel::segment
