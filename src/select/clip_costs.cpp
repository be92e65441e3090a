#include "select/clip_costs.hpp"

#include <algorithm>
#include <cmath>

namespace keyreel::select {
namespace {

constexpr float cost_of_flawed_edge = 2;
constexpr double worth_of_flawed_second = -2;

/// Sums of frame times are not exact.
constexpr double sum_rounding = 1e-7;

/// Of an edge that shows `seconds` of a shot before the next cut comes. The edge may itself lie on
/// a cut, so that the shot is whole.
float cost_of_edge(double seconds, bool on_cut) {
    constexpr double glimpse = 0.5;
    constexpr double brief = 1.2;
    if (on_cut) return static_cast<float>(8 * std::max(glimpse - seconds, 0.0));
    if (seconds < glimpse) return ClipCosts::stray;
    return static_cast<float>(0.25 + std::max(brief - seconds, 0.0));
}

}  // namespace

ClipCosts::ClipCosts(const Footage& footage, Budget budget)
    : footage_(footage),
      budget_(budget),
      marks_(footage.range.size() + 1),
      flawed_(footage.range.size()) {
    const auto [first, end] = footage.range;
    for (std::int64_t frame = first; frame <= end; ++frame) {
        Mark& here = marks_[frame - first];
        here.opening = here.closing = interruption * footage.interruption(time(frame));
    }
    add_worth();
    add_cuts();
    if (footage.joints) {
        bar_all_but(footage.joints->starts, &Mark::opening);
        bar_all_but(footage.joints->ends, &Mark::closing);
    }
}

void ClipCosts::add_worth() {
    const auto [first, end] = footage_.range;
    for (const FrameRange flaw : footage_.known.flaws) {
        std::fill(flawed_.begin() + (std::clamp(flaw.first, first, end) - first),
                  flawed_.begin() + (std::clamp(flaw.end, first, end) - first), true);
    }
    for (std::int64_t frame = first; frame < end; ++frame) {
        Mark& before = marks_[frame - first];
        Mark& after = marks_[frame + 1 - first];
        const double length = seconds({frame, frame + 1});
        const double importance = footage_.importance[second_of(frame)];
        // A frame that is held for long matters only for as long as it takes to see it.
        const double seen = std::min(length, 1.0);
        double worth = importance * seen;
        if (flawed_[frame - first]) {
            // No importance makes up for a flaw.
            worth = (std::min(importance, 1.0) * seen) + (worth_of_flawed_second * length);
            before.opening += cost_of_flawed_edge;
            after.closing += cost_of_flawed_edge;
        }
        after.worth_before = before.worth_before + worth;
    }
}

void ClipCosts::add_cuts() {
    const auto [first, end] = footage_.range;
    std::vector<std::int64_t> cuts = footage_.known.cuts;
    std::ranges::sort(cuts);
    cuts.push_back(footage_.index.frame_count());
    std::int64_t previous = 0;
    for (const std::int64_t cut : cuts) {
        const FrameRange shot{std::max(previous, first), std::min(cut, end)};
        for (std::int64_t frame = shot.first; frame < shot.end; ++frame) {
            marks_[frame - first].opening +=
                cost_of_edge(seconds({frame, shot.end}), frame == previous);
            marks_[frame + 1 - first].closing +=
                cost_of_edge(seconds({shot.first, frame + 1}), frame + 1 == cut);
        }
        previous = cut;
    }
}

void ClipCosts::bar_all_but(std::span<const std::int64_t> joints, float Mark::* edge) {
    auto joint = std::ranges::lower_bound(joints, footage_.range.first);
    for (std::int64_t frame = footage_.range.first; Mark& here : marks_) {
        if (joint != joints.end() && *joint == frame) {
            ++joint;
        } else {
            here.*edge = barred;
        }
        ++frame;
    }
}

double ClipCosts::shortest() const { return std::min(2.0, 0.8 * budget_.seconds); }

double ClipCosts::seconds(std::span<const FrameRange> clips) const {
    double total = 0;
    for (const FrameRange clip : clips) total += seconds(clip);
    return total;
}

std::int64_t ClipCosts::frame_at(double seconds) const {
    return std::clamp(footage_.index.first_frame_from(Time::from_seconds(seconds)),
                      footage_.range.first, footage_.range.end);
}

std::size_t ClipCosts::second_of(std::int64_t frame) const {
    return static_cast<std::size_t>(time(frame)) -
           static_cast<std::size_t>(time(footage_.range.first));
}

double ClipCosts::flawed_seconds(FrameRange clip) const {
    double flawed = 0;
    for (std::int64_t frame = clip.first; frame < clip.end; ++frame) {
        if (flawed_[frame - footage_.range.first]) flawed += seconds({frame, frame + 1});
    }
    return flawed;
}

bool ClipCosts::meets_budget(double total) const {
    const double excess = total - budget_.seconds;
    return std::abs(excess) < budget_.tolerance() - sum_rounding &&
           excess < budget_.frame - sum_rounding;
}

double ClipCosts::length_cost(double total) const {
    if (total < sum_rounding) return barred;
    const double excess = total - budget_.seconds;
    const double miss = std::abs(excess);
    if (meets_budget(total)) return excess > sum_rounding ? 3 + miss : miss;
    // Only joints may force clips to run over. A miss must cost more than any that is tolerated.
    const bool overruns = excess >= budget_.frame - sum_rounding && !footage_.joints;
    return (overruns ? 1e6 : 30) + budget_.tolerance() + (30 * miss);
}

std::vector<std::int64_t> ClipCosts::starts() const {
    std::vector<std::int64_t> best;
    for (std::int64_t frame = footage_.range.first; frame < footage_.range.end; ++frame) {
        if (opening(frame) == barred) continue;
        if (best.empty() || second_of(frame) != second_of(best.back())) best.push_back(frame);
        if (opening(frame) < opening(best.back())) best.back() = frame;
    }
    return best;
}

}  // namespace keyreel::select
