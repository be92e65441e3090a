// docs/keyframes.md tells the whole of it.

#include "methods/keyframes.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "core/ranges.hpp"
#include "methods/decode_plan.hpp"
#include "methods/look.hpp"
#include "methods/still_maker.hpp"
#include "methods/take_splitter.hpp"
#include "select/content_picker.hpp"
#include "select/count_picker.hpp"
#include "select/run_picker.hpp"

namespace keyreel::methods {
namespace {

using select::Pick;
using Frames = std::vector<std::int32_t>;

/// A camera may turn slowly to something new at no great cost in bits. Encoders' usual longest
/// GOP, 250 frames at 24 a second, just fits.
constexpr double longest_unseen_seconds = 10.5;

/// For good coverage, this many looks go with each frame asked for, spread over the video.
constexpr int looks_per_pick = 4;

/// A fade or dissolve is known for one only if this many seconds around a frame are seen too.
constexpr double context_seconds = 1.5;

/// Makes each still as soon as its frame is picked, so that memory stays flat.
class EarlyStills {
public:
    explicit EarlyStills(StillMaker& stills) : stills_(stills) {}

    /// `frames` were picked while `splitter` passed on a take.
    void make(std::span<const std::int64_t> frames, const TakeSplitter& splitter) {
        for (const std::int64_t frame : frames) {
            if (++made_ > max_keyframes) {
                throw OptionError(fmt::format(
                    "the video calls for over {} key frames; ask for a number or a part of it",
                    max_keyframes));
            }
            if (const media::Frame* picture = splitter.picture(frame)) {
                stills_.make(*picture);
            } else {
                stills_.fetch(frame);
            }
        }
    }

private:
    StillMaker& stills_;
    int made_ = 0;
};

/// Splits the `frames` of each of the ascending `ranges` into takes of its own.
void look_over(media::Video& video, std::span<const FrameRange> ranges, const Frames& frames,
               TakeSplitter& splitter, const Onlooker& onlooker = {},
               std::span<const FrameRange> favoured = {}) {
    auto range = ranges.begin();
    const auto on_look = [&](Look&& look) {
        while (look.view.frame >= range->end) splitter.finish(range++->end);
        splitter.push(std::move(look));
    };
    look_at(video, frames, on_look, onlooker, favoured);
    if (range != ranges.end()) splitter.finish(range->end);
}

Frames united(const Frames& a, const Frames& b) {
    Frames both;
    std::ranges::set_union(a, b, std::back_inserter(both));
    return both;
}

/// The frames to look at in `ranges`, with at least one in each of `runs`, however short.
Frames plan_runs(const VideoIndex& index, std::span<const FrameRange> ranges,
                 std::span<const select::Run> runs) {
    Frames middles;
    for (const select::Run& run : runs) {
        middles.push_back(static_cast<std::int32_t>(run.frames.first + (run.frames.size() / 2)));
    }
    return united(plan_ranges(index, ranges), middles);
}

/// Each run with `seconds` to either side, as far as those are selected.
std::vector<FrameRange> around(std::span<const select::Run> runs, double seconds,
                               const media::Video& video) {
    const auto frame_near = [&](std::int64_t frame, double offset) {
        const Time time = Time::from_seconds(video.index().seconds(frame) + offset);
        return std::clamp(video.index().first_frame_from(time), video.selection().first,
                          video.selection().end);
    };
    std::vector<FrameRange> ranges;
    for (const select::Run& run : runs) {
        ranges.push_back(
            {frame_near(run.frames.first, -seconds), frame_near(run.frames.end, seconds)});
    }
    return ranges;
}

/// Every frame near a cut: from fewer, a short shot could pass for a flash.
Frames plan_cuts(std::span<const select::Run> runs, const media::Video& video) {
    constexpr double reach_seconds = 0.5;
    std::vector<select::Run> cuts;
    for (const select::Run& run : runs) {
        if (run.at_cut) cuts.push_back({{run.frames.first, run.frames.first + 1}});
    }
    Frames frames;
    for (const FrameRange range : joined(around(cuts, reach_seconds, video))) {
        std::ranges::copy(media::every_frame(range), std::back_inserter(frames));
    }
    return frames;
}

std::vector<FrameRange> bridged(std::span<const select::Run> runs) {
    std::vector<FrameRange> ranges;
    for (const select::Run& run : runs) {
        if (!run.follows_on) ranges.push_back(run.frames);
        ranges.back().end = run.frames.end;
    }
    return ranges;
}

std::vector<Pick> pick_by_content(media::Video& video, bool exhaustive, EarlyStills stills,
                                  const Onlooker& onlooker) {
    select::ContentPicker picker;
    std::vector<FrameRange> unexplained;
    TakeSplitter splitter(video.index(), [&](const select::Take& take) {
        stills.make(picker.add(take), splitter);
        const select::View& last = take.views.back();
        if (last.precedes_gap() && std::ranges::all_of(take.views, &select::View::flawed)) {
            unexplained.push_back({last.frame + 1, last.frame + last.frames});
        }
    });
    const FrameRange selection = video.selection();
    look_over(
        video, {&selection, 1},
        exhaustive ? media::every_frame(selection) : plan_decoding(video, longest_unseen_seconds),
        splitter, onlooker);

    // A shot of which only the fading in was seen needs a second look.
    const std::vector<FrameRange> gaps = std::exchange(unexplained, {});
    look_over(video, gaps, plan_ranges(video.index(), gaps), splitter);
    return picker.finish();
}

/// Looks only at the runs of chosen rows, and around them.
std::vector<Pick> pick_by_runs(media::Video& video, const select::ScoreTrack& track,
                               bool exhaustive, EarlyStills stills, const Onlooker& onlooker) {
    const VideoIndex& index = video.index();
    const FrameRange selection = video.selection();
    const std::vector<select::Run> runs = track.runs(index, selection);
    std::vector<FrameRange> ranges = around(runs, context_seconds, video);
    std::vector<std::int64_t> spare_ends(runs.size());
    std::ranges::transform(ranges, spare_ends.begin(), &FrameRange::end);
    ranges = exhaustive ? std::vector{selection} : joined(std::move(ranges));

    select::RunPicker picker(runs, std::move(spare_ends), track.tells_shots);
    TakeSplitter splitter(
        index, [&](const select::Take& take) { stills.make(picker.add(take), splitter); });
    const Frames frames = exhaustive
                              ? media::every_frame(selection)
                              : united(plan_runs(index, ranges, runs), plan_cuts(runs, video));
    look_over(video, ranges, frames, splitter, onlooker, bridged(runs));
    return picker.finish();
}

/// How much each row counts when a number of frames is to cover the video. The best count some
/// hundred times as much as the worst, which so get a frame only once the best are well covered.
select::ScoreTrack worth_by(select::ScoreTrack track) {
    track.scores.values = select::contrasted(track.scores.values, best_share);
    for (float& value : track.scores.values) value = std::max(std::pow(value, 5.0F), 1e-3F);
    return track;
}

std::vector<Pick> pick_count(media::Video& video, const Frames& frames, int count,
                             const std::optional<select::ScoreTrack>& worth,
                             const Onlooker& onlooker) {
    select::CountPicker picker(count);
    TakeSplitter splitter(video.index(), [&](const select::Take& take) {
        if (!worth) return picker.add(take);
        for (select::View view : take.views) {
            // What went unseen after a view may show something else.
            const double seconds =
                view.seconds / static_cast<double>(view.precedes_gap() ? view.frames : 1);
            view.worth = worth->mean(view.start, view.start + seconds);
            picker.add({.views = {&view, 1}});
        }
    });
    const FrameRange selection = video.selection();
    look_over(video, {&selection, 1}, frames, splitter, onlooker);
    return picker.finish();
}

/// Looks at every frame before it settles for fewer than `count`.
std::vector<Pick> pick_exactly(media::Video& video, const KeyframeOptions& options,
                               const std::optional<select::ScoreTrack>& track, Onlooker onlooker) {
    const FrameRange selection = video.selection();
    const int count = options.count.value_or(1);
    const int looks = looks_per_pick * count;
    const auto worth = track ? std::optional(worth_by(*track)) : std::nullopt;
    if (!options.exhaustive) {
        const double spacing = video.index().time(selection).seconds() / looks;
        Frames frames = plan_decoding(video, std::min(spacing, longest_unseen_seconds));
        if (track) {
            const std::vector<select::Run> runs = track->runs(video.index(), selection);
            frames = united(frames, plan_runs(video.index(), joined(around(runs, 0, video)), runs));
        }
        if (std::ssize(frames) >= looks) {
            auto picks = pick_count(video, frames, count, worth, std::exchange(onlooker, {}));
            if (std::ssize(picks) == count) return picks;
        }
    }
    return pick_count(video, media::every_frame(selection), count, worth, onlooker);
}

std::vector<Keyframe> to_keyframes(const VideoIndex& index, const std::vector<Pick>& picks) {
    double longest = 0;
    for (const Pick& pick : picks) longest = std::max(longest, pick.seconds);
    std::vector<Keyframe> keyframes;
    keyframes.reserve(picks.size());
    for (const Pick& pick : picks) {
        keyframes.push_back({index.time(pick.frame), pick.frame, pick.seconds / longest});
    }
    return keyframes;
}

}  // namespace

std::vector<Keyframe> pick_keyframes(media::Video& video, const KeyframeOptions& options,
                                     const std::optional<select::ScoreTrack>& track,
                                     const StillCallback& on_still, Onlooker onlooker) {
    if (!options.count) {
        StillMaker stills(video, options.width, on_still);
        const EarlyStills early(stills);
        const auto picks = track ? pick_by_runs(video, *track, options.exhaustive, early, onlooker)
                                 : pick_by_content(video, options.exhaustive, early, onlooker);
        if (!picks.empty()) {
            stills.finish();
            return to_keyframes(video.index(), picks);
        }
        onlooker = {};
    }
    // A video that is all blank, all damaged or shorter than any shot still gets its one picture.
    std::vector<Pick> picks = pick_exactly(video, options, track, onlooker);
    if (picks.empty()) {
        video.tolerate_damage();
        picks = pick_exactly(video, options, track, {});
    }
    return take_keyframes(video, picks, options.width, on_still);
}

std::vector<Keyframe> take_keyframes(media::Video& video, const std::vector<Pick>& picks,
                                     std::optional<int> width, const StillCallback& on_still) {
    StillMaker stills(video, width, on_still);
    for (const Pick& pick : picks) stills.fetch(pick.frame);
    stills.finish();
    return to_keyframes(video.index(), picks);
}

}  // namespace keyreel::methods
