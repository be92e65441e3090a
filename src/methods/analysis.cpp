#include "methods/analysis.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

#include "methods/keyframes.hpp"
#include "methods/onlooker.hpp"
#include "methods/skim.hpp"
#include "methods/skim_plan.hpp"
#include "segment/shot_detector.hpp"

namespace keyreel {
namespace methods {
namespace {

void check(const KeyframeOptions& options) {
    if (options.count && (*options.count < 1 || *options.count > max_keyframes)) {
        throw OptionError(
            fmt::format("{} key frames: ask for 1 to {}", *options.count, max_keyframes));
    }
    if (options.width && (*options.width < 1 || *options.width > max_picture_side)) {
        throw OptionError(
            fmt::format("a width of {}: give 1 to {} pixels", *options.width, max_picture_side));
    }
}

void check(const SkimOptions& options) {
    const auto* share = std::get_if<Share>(&options.length);
    const bool is_possible = share != nullptr ? share->of_whole > 0 && share->of_whole <= 1
                                              : std::get<Time>(options.length).ticks > 0;
    if (!is_possible) {
        throw OptionError(
            "a skim's length must be a time over 0, or a share over 0% and up to 100%");
    }
}

std::vector<Shot> tile(const VideoIndex& index, FrameRange frames,
                       const std::vector<segment::Boundary>& boundaries) {
    std::vector<Shot> shots{{.frames = frames}};
    for (const segment::Boundary& boundary : boundaries) {
        shots.back().frames.end = boundary.frame;
        shots.push_back({.frames = {boundary.frame, frames.end},
                         .transition = boundary.transition,
                         .blend = boundary.blend});
    }
    for (Shot& shot : shots) shot.time = index.time(shot.frames);
    return shots;
}

/// The frames that shots and a skim need. Key frames plan their own.
std::vector<std::int32_t> frames_for(const Sections& sections, const media::Video& video) {
    if (sections.shots) return media::every_frame(video.selection());
    if (sections.skim) return plan_samples(video.index(), video.selection());
    return {};
}

}  // namespace

void check_sections(const Sections& sections) {
    if (!sections.keyframes && !sections.skim && !sections.shots) {
        throw OptionError("ask for key frames, shots or a skim");
    }
    if (sections.keyframes) check(*sections.keyframes);
    if (sections.skim) check(*sections.skim);
}

Analysis analyse(media::Video& video, const Sections& sections, const RunOptions& run,
                 const StillCallback& on_still) {
    check_sections(sections);
    const VideoIndex& index = video.index();
    const FrameRange selection = video.selection();
    const std::vector<std::int32_t> frames = frames_for(sections, video);

    std::optional<SkimMaker> skim_maker;
    if (sections.skim) skim_maker.emplace(video, *sections.skim, run.stop);
    std::optional<segment::ShotDetector> detector;
    if (std::ssize(frames) == selection.size()) detector.emplace();
    const Onlooker onlooker{frames, [&](std::int64_t frame, const media::Glance& glance) {
                                if (detector)
                                    detector->push(frame, index.seconds(frame), glance.thumbnail);
                                if (skim_maker) skim_maker->see(frame, glance);
                            }};

    std::optional<std::vector<Keyframe>> keyframes;
    if (sections.keyframes) {
        keyframes = pick_keyframes(video, *sections.keyframes, on_still, onlooker);
    } else {
        show_to(onlooker, video, sections.shots ? "finding shots" : "scoring");
    }
    std::vector<segment::Boundary> boundaries;
    if (detector) boundaries = detector->finish();
    if (detector && skim_maker) skim_maker->know_shots(boundaries, *detector);
    auto skim = skim_maker ? std::optional(skim_maker->finish()) : std::nullopt;

    Analysis analysis{.summary = video.summary()};
    Summary& summary = analysis.summary;
    if (sections.shots) summary.shots = tile(index, selection, boundaries);
    const int asked = sections.keyframes.value_or(KeyframeOptions{}).count.value_or(0);
    if (keyframes && std::ssize(*keyframes) < asked) {
        analysis.keyframe_warnings.push_back(fmt::format(
            "asked for {} key frames, but its {} frames hold only {} different clear pictures",
            asked, selection.size(), keyframes->size()));
    }
    summary.keyframes = std::move(keyframes);
    if (skim) {
        summary.importance = std::move(skim->importance);
        summary.skim = std::move(skim->skim);
        if (skim->warning) analysis.skim_warnings.push_back(*skim->warning);
    }
    return analysis;
}

}  // namespace methods

Summary analyse(const Recording& recording, const Sections& sections, const RunOptions& run,
                const StillCallback& on_still) {
    methods::check_sections(sections);
    media::Video video(recording, run);
    auto [summary, keyframe_warnings, skim_warnings] =
        methods::analyse(video, sections, run, on_still);
    std::ranges::move(keyframe_warnings, std::back_inserter(summary.warnings));
    std::ranges::move(skim_warnings, std::back_inserter(summary.warnings));
    return summary;
}

Summary find_keyframes(const Recording& recording, const KeyframeOptions& options,
                       const RunOptions& run, const StillCallback& on_still) {
    return analyse(recording, {.keyframes = options}, run, on_still);
}

Summary find_shots(const Recording& recording, const RunOptions& run) {
    return analyse(recording, {.shots = true}, run);
}

}  // namespace keyreel
