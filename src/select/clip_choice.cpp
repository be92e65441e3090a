#include "select/clip_choice.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/ranges.hpp"
#include "select/clip_costs.hpp"
#include "select/clip_fit.hpp"
#include "select/clip_plan.hpp"

namespace keyreel::select {
namespace {

/// After this many tries, the footage is taken to have nothing cleaner.
constexpr int most_retries = 3;

/// Seconds of flawed frames that a clip may hold, as of a flash.
constexpr double tolerated_flaw = 0.3;

/// Seconds seen around a clip, so that an edge can get clear of a cut either way.
constexpr double edge_margin = 1;

/// Around each clip that was not seen whole.
std::vector<FrameRange> ranges_to_see(const ClipCosts& costs, const Clips& clips) {
    const Footage& footage = costs.footage();
    std::vector<FrameRange> ranges;
    for (const FrameRange clip : clips) {
        const auto seen = std::ranges::lower_bound(footage.seen, clip.end, {}, &FrameRange::end);
        if (seen != footage.seen.end() && seen->first <= clip.first) continue;

        // One frame of the GOP before would cost decoding all of it.
        FrameRange range{std::max(costs.frame_at(costs.time(clip.first) - edge_margin),
                                  footage.index.gop_of(clip.first).frames.first),
                         costs.frame_at(costs.time(clip.end) + edge_margin)};
        while (costs.opening(range.first) == ClipCosts::barred) ++range.first;
        while (costs.closing(range.end) == ClipCosts::barred) --range.end;

        // What was seen is left out, but for a margin to see across the seam.
        for (const FrameRange old : footage.seen) {
            const FrameRange inner{costs.frame_at(costs.time(old.first) + edge_margin),
                                   costs.frame_at(costs.time(old.end) - edge_margin) - 1};
            if (inner.empty() || inner.end <= range.first || inner.first >= range.end) continue;
            if (range.first < old.first) ranges.push_back({range.first, inner.first + 1});
            range.first = old.end < range.end ? inner.end : range.end;
        }
        if (!range.empty()) ranges.push_back(range);
    }
    return joined(std::move(ranges));
}

void learn(Footage& footage, const std::vector<FrameRange>& ranges, const Scrutiny& found) {
    // Whether a range's first frame begins a shot cannot be seen from within.
    std::vector<std::int64_t>& cuts = footage.known.cuts;
    std::erase_if(cuts, [&](std::int64_t cut) {
        const auto range = std::ranges::upper_bound(ranges, cut, {}, &FrameRange::end);
        return range != ranges.end() && range->first < cut;
    });
    cuts.insert(cuts.end(), found.cuts.begin(), found.cuts.end());
    footage.known.flaws.insert(footage.known.flaws.end(), found.flaws.begin(), found.flaws.end());

    // For the same reason, ranges that only touch must stay apart.
    std::vector<FrameRange>& seen = footage.seen;
    seen.insert(seen.end(), ranges.begin(), ranges.end());
    for (FrameRange& range : seen) --range.end;
    seen = joined(std::move(seen));
    for (FrameRange& range : seen) ++range.end;
}

bool interrupts(const Footage& footage, FrameRange clip) {
    constexpr float rude = 0.6F;
    return footage.interruption(footage.index.seconds(clip.first)) > rude ||
           footage.interruption(footage.index.seconds(clip.end)) > rude;
}

/// Drops the clips that others may better, and tells whether there were any.
bool drop_spoilt(const ClipCosts& costs, Clips& clips, int round, bool has_pauses) {
    // Without joints, a clip with no stray edge can always be found: one from cut to cut.
    const bool retries = round < most_retries;
    const bool retries_strays = retries || !costs.footage().joints;
    return std::erase_if(clips, [&](FrameRange clip) {
               const bool strays =
                   std::max(costs.opening(clip.first), costs.closing(clip.end)) >= ClipCosts::stray;
               const bool is_marred = costs.flawed_seconds(clip) > tolerated_flaw ||
                                      (has_pauses && interrupts(costs.footage(), clip));
               return (retries_strays && strays) || (retries && is_marred);
           }) > 0;
}

}  // namespace

Clips choose_clips(Footage footage, Budget budget, const Scrutinise& scrutinise) {
    if (footage.index.time(footage.range).seconds() <= budget.seconds + 1e-6)
        return {footage.range};

    Clips clips;
    std::optional<ClipCosts> costs(std::in_place, footage, budget);
    for (int round = 0;; ++round) {
        clips = fit_edges(*costs, plan_clips(*costs, clips), std::span(&footage.range, 1));
        clips = trade_clips(*costs, std::move(clips));
        const std::vector<FrameRange> unseen = ranges_to_see(*costs, clips);
        if (unseen.empty()) return clips;

        const auto in_pauses = std::ranges::count_if(
            clips, [&](FrameRange clip) { return !interrupts(footage, clip); });
        const bool has_pauses = 2 * in_pauses > std::ssize(clips);
        learn(footage, unseen, scrutinise(unseen));
        costs.emplace(footage, budget);
        clips = fit_edges(*costs, clips, footage.seen);
        const bool dropped = drop_spoilt(*costs, clips, round, has_pauses);
        if (!dropped && costs->meets_budget(costs->seconds(clips))) return clips;
    }
}

}  // namespace keyreel::select
