#include "methods/skim.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <utility>

#include "core/ranges.hpp"
#include "features/importance.hpp"
#include "media/skim_writer.hpp"
#include "methods/onlooker.hpp"
#include "methods/size_evidence.hpp"
#include "select/clip_choice.hpp"

namespace keyreel::methods {
namespace {

using select::Scrutiny;

std::optional<select::Joints> joints_for(const media::Video& video, const SkimOptions& options) {
    if (!options.copy) return std::nullopt;
    auto [starts, ends] = media::copy_cuts(video);
    return select::Joints{std::move(starts), std::move(ends)};
}

FrameRange range_for(const media::Video& video, const std::optional<select::Joints>& joints) {
    const FrameRange selection = video.selection();
    if (!joints) return selection;
    const auto start = std::ranges::lower_bound(joints->starts, selection.first);
    const auto beyond = std::ranges::upper_bound(joints->ends, selection.end);
    if (start == joints->starts.end() || beyond == joints->ends.begin() ||
        *start >= *(beyond - 1)) {
        const TimeRange time = video.index().time(selection);
        throw OptionError(
            fmt::format("nothing from {} to {} lies between two key frames; widen the range or "
                        "leave out --copy",
                        format_time(time.start, 3), format_time(time.end, 3)));
    }
    return {*start, *(beyond - 1)};
}

select::Budget budget_for(const media::Video& video, const SkimOptions& options) {
    const double whole = video.index().time(video.selection()).seconds();
    const auto* share = std::get_if<Share>(&options.length);
    return {.seconds = share != nullptr ? share->of_whole * whole
                                        : std::min(std::get<Time>(options.length).seconds(), whole),
            .frame = Time{1, video.source().rate.frame_length}.seconds()};
}

/// Frames come in order.
void note_if_blank(std::vector<FrameRange>& blanks, std::int64_t frame, const Thumbnail& picture) {
    if (!Appearance(picture).is_blank()) return;
    if (blanks.empty() || blanks.back().end != frame) blanks.push_back({frame, frame});
    ++blanks.back().end;
}

/// To a clip, a transition is a flawed shot of its own.
void note_shots(Scrutiny& found, std::span<const segment::Boundary> boundaries,
                const segment::ShotDetector& detector) {
    for (const segment::Boundary& boundary : boundaries) {
        const FrameRange blend =
            boundary.blend.value_or(FrameRange{boundary.frame, boundary.frame});
        found.cuts.push_back(blend.first);
        if (!blend.empty()) found.cuts.push_back(blend.end);
    }
    std::ranges::copy(detector.blends(), std::back_inserter(found.flaws));
}

void note_losses(Scrutiny& found, const media::Video& video) {
    const VideoIndex& index = video.index();
    for (const TimeRange& lost : video.summary().lost) {
        // Where frames are missing, the one before is held in their place.
        found.flaws.push_back(
            {index.first_frame_from(lost.start) - 1, index.first_frame_from(lost.end)});
    }
}

void guess_cuts(Scrutiny& found, const VideoIndex& index, FrameRange range) {
    for (const Gop& gop : index.gops_over(range)) {
        const std::int64_t frame = gop.frames.first;
        if (starts_at_scene_change(index, frame)) found.cuts.push_back(frame);
    }
}

Scrutiny scrutinise(media::Video& video, std::span<const FrameRange> ranges) {
    std::vector<std::int32_t> frames;
    for (const FrameRange range : ranges) {
        std::ranges::copy(media::every_frame(range), std::back_inserter(frames));
    }
    Scrutiny found;
    segment::ShotDetector detector;
    const auto end_range = [&] { note_shots(found, detector.finish(), detector); };
    auto range = ranges.begin();
    const auto see = [&](std::int64_t frame, const media::Glance& glance) {
        for (; frame >= range->end; ++range) end_range();
        detector.push(frame, video.index().seconds(frame), glance.thumbnail);
        note_if_blank(found.flaws, frame, glance.thumbnail);
    };
    show_to({frames, see}, video, "choosing clips");
    end_range();
    note_losses(found, video);
    return found;
}

/// The mean score of each of the whole `seconds`, as far as it is `selected`.
std::vector<double> by_second(const select::ScoreTrack& track, std::span<const double> seconds,
                              TimeRange selected) {
    std::vector<double> scores;
    scores.reserve(seconds.size());
    for (const double second : seconds) {
        scores.push_back(track.mean(std::max(second, selected.start.seconds()),
                                    std::min(second + 1, selected.end.seconds())));
    }
    return scores;
}

Importance over_whole_video(const VideoIndex& index, const FeatureTable& cues,
                            std::span<const double> scores) {
    Importance importance;
    importance.scores.resize(static_cast<std::size_t>(std::ceil(index.duration().seconds())));
    std::ranges::transform(scores, importance.scores.begin() + std::lround(cues.times().front()),
                           [](double score) { return std::round(score * 1000) / 1000; });
    return importance;
}

std::optional<std::string> warn_of_length(const Skim& skim, select::Budget budget) {
    const double seconds = skim.duration.seconds();
    if (std::abs(seconds - budget.seconds) <= budget.tolerance()) return std::nullopt;
    return fmt::format("the skim lasts {:.1f} s and not {:.1f} s, {}", seconds, budget.seconds,
                       skim.copy ? "which is as near as the key frames let a copy come"
                                 : "because the video holds its frames for so long");
}

/// The least clips that hold `ranges`, and lie on the joints if there are any.
select::Clips clips_around(std::vector<FrameRange> ranges,
                           const std::optional<select::Joints>& joints) {
    if (!joints) return joined(std::move(ranges));
    const auto& [starts, ends] = *joints;
    for (FrameRange& range : ranges) {
        range = {*(std::upper_bound(starts.begin() + 1, starts.end(), range.first) - 1),
                 *std::lower_bound(ends.begin(), ends.end() - 1, range.end)};
    }
    std::erase_if(ranges, [](FrameRange range) { return range.empty(); });
    return joined(std::move(ranges));
}

select::ScoreTrack best_of(std::span<const double> times, std::span<const double> scores) {
    const std::vector<float> values(scores.begin(), scores.end());
    return {{times.begin(), times.end()}, {values, highest_of(values)}};
}

}  // namespace

SkimMaker::SkimMaker(media::Video& video, const SkimOptions& options)
    : video_(video),
      options_(options),
      joints_(joints_for(video, options)),
      range_(range_for(video, joints_)),
      reader_(video, options.audio_track) {}

void SkimMaker::see(std::int64_t frame, const media::Glance& glance) {
    reader_.see(frame, glance);
    note_if_blank(known_.flaws, frame, glance.thumbnail);
}

void SkimMaker::know_shots(std::span<const segment::Boundary> boundaries,
                           const segment::ShotDetector& detector) {
    note_shots(known_, boundaries, detector);
    knows_shots_ = true;
}

SkimMaker::Result SkimMaker::finish(const std::optional<select::ScoreTrack>& track,
                                    const std::optional<std::vector<Event>>& events) {
    const VideoIndex& index = video_.index();
    const std::vector<double> scores =
        track ? by_second(*track, cues().times(), index.time(video_.selection()))
              : features::score_importance(cues());
    Result result{.importance = over_whole_video(index, cues(), scores)};
    if (options_.keep == Keep::events) {
        std::vector<FrameRange> ranges;
        for (const Event& event : events.value_or(std::vector<Event>())) {
            ranges.push_back(event.frames);
        }
        if (ranges.empty()) result.warning = "there are no events, so there is no skim";
        result.skim = skim_of(clips_around(std::move(ranges), joints_));
    } else if (options_.keep == Keep::chosen) {
        const select::ScoreTrack marked = track ? *track : best_of(cues().times(), scores);
        std::vector<FrameRange> ranges;
        for (const select::Run& run : marked.runs(index, range_)) ranges.push_back(run.frames);
        result.skim = skim_of(clips_around(std::move(ranges), joints_));
        if (std::ranges::count(marked.scores.chosen, true) == 0) {
            result.warning = "nothing was chosen, so the skim keeps what scored highest";
        }
    } else {
        result.skim = skim_of(fit_to_length(scores, track.has_value()));
        result.warning = warn_of_length(result.skim, budget_for(video_, options_));
    }
    return result;
}

select::Clips SkimMaker::fit_to_length(const std::vector<double>& scores, bool decisive) {
    const VideoIndex& index = video_.index();
    const features::Cues& cues = reader_.reading().cues;
    const features::Sound& sound = reader_.reading().sound;
    const select::Budget budget = budget_for(video_, options_);
    const TimeRange selected = index.time(video_.selection());
    const std::vector<double> importance =
        decisive ? select::made_decisive(scores, budget.seconds / selected.seconds()) : scores;

    const auto first_row =
        static_cast<std::size_t>(index.seconds(range_.first) - cues.table.times().front());
    select::Footage footage{.index = index,
                            .range = range_,
                            .importance = std::span(importance).subspan(first_row),
                            .looks = std::span(cues.looks).subspan(first_row),
                            .interruption = [&](double time) { return sound.interruption(time); },
                            .joints = joints_,
                            .known = std::move(known_)};
    note_losses(footage.known, video_);
    if (knows_shots_) {
        footage.seen = {range_};
    } else {
        guess_cuts(footage.known, index, range_);
    }
    return select::choose_clips(std::move(footage), budget,
                                [&](auto ranges) { return scrutinise(video_, ranges); });
}

Skim SkimMaker::skim_of(const select::Clips& clips) const {
    const VideoIndex& index = video_.index();
    Skim skim{
        .copy = options_.copy, .audio_track = options_.audio_track, .duration = {0, index.base}};
    for (const FrameRange clip : clips) {
        skim.clips.push_back(index.time(clip));
        skim.duration.ticks += index.frame_ticks[clip.end] - index.frame_ticks[clip.first];
    }
    return skim;
}

}  // namespace keyreel::methods
