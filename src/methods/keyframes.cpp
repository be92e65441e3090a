// The default method. docs/keyframes.md tells the whole of it.

#include "methods/keyframes.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <utility>

#include "methods/decode_plan.hpp"
#include "methods/look.hpp"
#include "methods/still_maker.hpp"
#include "methods/take_splitter.hpp"
#include "select/content_picker.hpp"
#include "select/count_picker.hpp"

namespace keyreel::methods {
namespace {

using select::Pick;
using Frames = std::vector<std::int32_t>;

/// A camera may turn slowly to something new at no great cost in bits. Encoders' usual longest
/// GOP, 250 frames at 24 a second, just fits.
constexpr double longest_unseen_seconds = 10.5;

/// For good coverage, this many looks go with each frame asked for, spread over the video.
constexpr int looks_per_pick = 4;

/// Makes each still as soon as its frame is picked, so that memory stays flat.
std::vector<Pick> pick_by_content(media::Video& video, const Frames& frames, StillMaker& stills,
                                  const Onlooker& onlooker) {
    select::ContentPicker picker;
    std::vector<FrameRange> unexplained;
    int picked = 0;
    TakeSplitter splitter(video.index(), [&](const select::Take& take) {
        for (const std::int64_t frame : picker.add(take)) {
            if (++picked > max_keyframes) {
                throw OptionError(fmt::format(
                    "the video calls for over {} key frames; ask for a number or a part of it",
                    max_keyframes));
            }
            if (const media::Frame* picture = splitter.picture(frame)) {
                stills.make(*picture);
            } else {
                stills.fetch(frame);
            }
        }
        const select::View& last = take.views.back();
        if (last.precedes_gap() && std::ranges::all_of(take.views, &select::View::flawed)) {
            unexplained.push_back({last.frame + 1, last.frame + last.frames});
        }
    });
    look_at(video, frames, [&](Look&& look) { splitter.push(std::move(look)); }, onlooker);
    splitter.finish(video.selection().end);

    // A shot of which only the fading in was seen needs a second look.
    const std::vector<FrameRange> gaps = std::exchange(unexplained, {});
    auto gap = gaps.begin();
    look_at(video, plan_ranges(video.index(), gaps), [&](Look&& look) {
        while (look.view.frame >= gap->end) splitter.finish(gap++->end);
        splitter.push(std::move(look));
    });
    if (gap != gaps.end()) splitter.finish(gap->end);
    return picker.finish();
}

std::vector<Pick> pick_count(media::Video& video, const Frames& frames, int count,
                             const Onlooker& onlooker) {
    select::CountPicker picker(count);
    TakeSplitter splitter(video.index(), [&](const select::Take& take) { picker.add(take); });
    look_at(video, frames, [&](Look&& look) { splitter.push(std::move(look)); }, onlooker);
    splitter.finish(video.selection().end);
    return picker.finish();
}

/// Looks at every frame before it settles for fewer than `count`.
std::vector<Pick> pick_exactly(media::Video& video, int count, bool exhaustive, Onlooker onlooker) {
    const FrameRange selection = video.selection();
    const int looks = looks_per_pick * count;
    if (!exhaustive) {
        const double spacing = video.index().time(selection).seconds() / looks;
        const Frames frames = plan_decoding(video, std::min(spacing, longest_unseen_seconds));
        if (std::ssize(frames) >= looks) {
            auto picks = pick_count(video, frames, count, std::exchange(onlooker, {}));
            if (std::ssize(picks) == count) return picks;
        }
    }
    return pick_count(video, media::every_frame(selection), count, onlooker);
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
                                     const StillCallback& on_still, Onlooker onlooker) {
    StillMaker stills(video, options.width, on_still);

    std::vector<Pick> picks;
    if (!options.count) {
        picks = pick_by_content(video,
                                options.exhaustive ? media::every_frame(video.selection())
                                                   : plan_decoding(video, longest_unseen_seconds),
                                stills, std::exchange(onlooker, {}));
    }
    // A video that is all blank, all damaged or shorter than any shot still gets its one picture.
    if (picks.empty()) {
        picks = pick_exactly(video, options.count.value_or(1), options.exhaustive, onlooker);
        if (picks.empty()) {
            video.tolerate_damage();
            picks = pick_exactly(video, options.count.value_or(1), options.exhaustive, {});
        }
        for (const Pick& pick : picks) stills.fetch(pick.frame);
    }
    stills.finish();
    return to_keyframes(video.index(), picks);
}

}  // namespace keyreel::methods
