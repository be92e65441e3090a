#include "methods/analysis.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

#include "methods/cue_reader.hpp"
#include "methods/events.hpp"
#include "methods/features.hpp"
#include "methods/fusion.hpp"
#include "methods/keyframes.hpp"
#include "methods/multiview.hpp"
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

/// Throws OptionError for a method's options that another method would ignore.
void check_method_options(const Sections& sections) {
    const Method method = method_of(sections);
    if (sections.multiview && method != Method::multiview) {
        throw OptionError(fmt::format("--selector and --over are for method multiview, not {}",
                                      to_string(method)));
    }
    if (method == Method::multiview) {
        check_multiview(sections);
    } else if (method == Method::fusion) {
        check_fusion_sections(sections);
    } else if (sections.fusion) {
        throw OptionError(
            fmt::format("--features, --backbone and --object-rate are for method fusion, not {}",
                        to_string(method)));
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

/// Where a method's key frames and skim come from.
enum class Basis : std::uint8_t {
    content,       ///< The default method's own rules.
    cue_model,     ///< A model's scores of the cues, which a look at every frame gives.
    own_features,  ///< Scores of features that take a pass of their own.
    selector,      ///< The multiview method's picks.
};

Basis basis_of(Method method, bool has_model) {
    if (method == Method::multiview) return Basis::selector;
    if (method != Method::automatic) return Basis::own_features;
    return has_model ? Basis::cue_model : Basis::content;
}

select::ScoreTrack track_of(const FeatureTable& table, Scores scores, Method method,
                            bool has_model) {
    select::ScoreTrack track{{table.times().begin(), table.times().end()}, std::move(scores)};
    track.tells_shots = method == Method::coding && !has_model;
    return track;
}

/// The frames that shots, a skim and cues need. Key frames plan their own.
std::vector<std::int32_t> frames_for(const Sections& sections, Basis basis,
                                     const media::Video& video) {
    if (sections.shots || basis == Basis::cue_model) return media::every_frame(video.selection());
    if (sections.skim) return plan_samples(video.index(), video.selection());
    return {};
}

/// All that follow one pass over the frames.
class Audience {
public:
    Audience(media::Video& video, const Sections& sections, Basis basis)
        : index_(video.index()), frames_(frames_for(sections, basis, video)) {
        if (sections.skim) skim_maker.emplace(video, *sections.skim);
        const bool sees_all = std::ssize(frames_) == video.selection().size();
        if (sees_all && (sections.shots || sections.skim)) detector.emplace();
        // The skim's cues serve key frames too, but those must not depend on its sound track.
        const bool shares_cues = sections.skim && !sections.skim->audio_track;
        if (basis == Basis::cue_model && sections.keyframes && !shares_cues) {
            keyframe_cues.emplace(video);
        }
    }

    [[nodiscard]] Onlooker onlooker() {
        return {frames_, [this](std::int64_t frame, const media::Glance& glance) {
                    if (detector) detector->push(frame, index_.seconds(frame), glance.thumbnail);
                    if (skim_maker) skim_maker->see(frame, glance);
                    if (keyframe_cues) keyframe_cues->see(frame, glance);
                }};
    }

    std::optional<SkimMaker> skim_maker;
    std::optional<segment::ShotDetector> detector;
    std::optional<CueReader> keyframe_cues;

private:
    const VideoIndex& index_;
    std::vector<std::int32_t> frames_;
};

/// What a method has to say. Where it says nothing, the content decides.
struct Guidance {
    std::optional<select::ScoreTrack> keyframes;
    std::optional<select::ScoreTrack> skim;
    std::vector<select::Pick> picks;  ///< The key frames themselves.
};

/// For a model of the cues, this is also the audience's pass.
Guidance consult_method(media::Video& video, const Sections& sections, Basis basis,
                        const std::optional<std::vector<Event>>& events, Audience& audience) {
    const Method method = method_of(sections);
    const auto scored = [&](const FeatureTable& table) {
        return track_of(table, score(table, method, sections.model, video.threads()), method,
                        sections.model.has_value());
    };
    Guidance guidance;
    if (basis == Basis::selector) {
        Multiview multiview(video, sections, events);
        if (sections.keyframes) guidance.picks = multiview.picks(*sections.keyframes);
        if (sections.skim) guidance.skim = multiview.importance();
    } else if (basis == Basis::own_features) {
        guidance.keyframes = guidance.skim =
            scored(measure_for(video, method, sections.model, sections.fusion));
    } else if (basis == Basis::cue_model) {
        show_for_cues(video, audience.onlooker().see);
        if (audience.skim_maker) guidance.skim = scored(audience.skim_maker->cues());
        guidance.keyframes = audience.keyframe_cues
                                 ? scored(audience.keyframe_cues->reading().cues.table)
                                 : guidance.skim;
    }
    return guidance;
}

/// The onlooker shares a pass if there is one to share, and else gets its own.
std::optional<std::vector<Keyframe>> keyframes_for(media::Video& video, const Sections& sections,
                                                   const Guidance& guidance,
                                                   const Onlooker& onlooker,
                                                   const StillCallback& on_still) {
    const std::optional<KeyframeOptions>& options = sections.keyframes;
    if (options && guidance.picks.empty()) {
        return pick_keyframes(video, *options, guidance.keyframes, on_still, onlooker);
    }
    if (!onlooker.frames.empty()) {
        show_to(onlooker, video, sections.shots ? "finding shots" : "scoring");
    }
    if (!options) return std::nullopt;
    return take_keyframes(video, guidance.picks, options->width, on_still);
}

std::vector<double> start_times(const std::vector<Keyframe>& keyframes) {
    std::vector<double> times;
    times.reserve(keyframes.size());
    for (const Keyframe& keyframe : keyframes) times.push_back(keyframe.time.seconds());
    return times;
}

}  // namespace

Method method_of(const Sections& sections) {
    if (sections.method) return *sections.method;
    if (sections.model) return sections.model->method();
    return sections.multiview ? Method::multiview : Method::automatic;
}

void check_sections(const Sections& sections) {
    if (!sections.keyframes && !sections.skim && !sections.shots && !sections.events) {
        throw OptionError("ask for key frames, shots, events or a skim");
    }
    if (sections.events) check_events(*sections.events);
    if (sections.keyframes) check(*sections.keyframes);
    if (sections.skim) check(*sections.skim);
    if (sections.skim && sections.skim->keep == Keep::events && !sections.events) {
        throw OptionError("a skim that keeps the events needs them: ask for events too");
    }
    if (sections.model) check_model(*sections.model, method_of(sections));
    check_method_options(sections);
}

Analysis analyse(media::Video& video, const Sections& sections, const StillCallback& on_still,
                 const StillCallback& on_event_still) {
    check_sections(sections);
    const FrameRange selection = video.selection();
    const bool has_method = sections.keyframes || sections.skim;
    const Method method = has_method ? method_of(sections) : Method::automatic;
    const Basis basis = basis_of(method, has_method && sections.model);

    std::optional<std::vector<Event>> events;
    if (sections.events) events = find_events(video, *sections.events, on_event_still);

    Audience audience(video, sections, basis);
    const Guidance guidance = consult_method(video, sections, basis, events, audience);
    const Onlooker onlooker = basis == Basis::cue_model ? Onlooker{} : audience.onlooker();
    auto keyframes = keyframes_for(video, sections, guidance, onlooker, on_still);
    std::optional<segment::ShotDetector>& detector = audience.detector;
    std::optional<SkimMaker>& skim_maker = audience.skim_maker;
    std::vector<segment::Boundary> boundaries;
    if (detector) boundaries = detector->finish();
    if (detector && skim_maker) skim_maker->know_shots(boundaries, *detector);
    auto skim =
        skim_maker ? std::optional(skim_maker->finish(guidance.skim, events)) : std::nullopt;

    Analysis analysis{.summary = video.summary()};
    Summary& summary = analysis.summary;
    summary.method = to_string(method);
    if (sections.shots) summary.shots = tile(video.index(), selection, boundaries);
    const int asked = sections.keyframes.value_or(KeyframeOptions{}).count.value_or(0);
    if (keyframes && std::ssize(*keyframes) < asked) {
        analysis.keyframe_warnings.push_back(fmt::format(
            "asked for {} key frames, but its {} frames hold only {} different clear pictures",
            asked, selection.size(), keyframes->size()));
    }
    summary.keyframes = std::move(keyframes);
    summary.events = std::move(events);
    if (skim) {
        summary.importance = std::move(skim->importance);
        summary.skim = std::move(skim->skim);
        if (skim->warning) analysis.skim_warnings.push_back(*skim->warning);
    }
    return analysis;
}

std::vector<double> keyframe_times(media::Video& video, Method method, const FeatureTable& table,
                                   const Scores& scores, bool has_model) {
    std::optional<select::ScoreTrack> track;
    if (basis_of(method, has_model) != Basis::content) {
        track = track_of(table, scores, method, has_model);
    }
    return start_times(pick_keyframes(video, {}, track));
}

Verdict multiview_verdict(media::Video& video, const Sections& sections) {
    Multiview multiview(video, sections, {});
    const std::vector<select::Pick> picks = multiview.picks({});
    select::ScoreTrack track = multiview.importance();
    return {std::move(track.times), std::move(track.scores),
            start_times(picks.empty() ? pick_keyframes(video, {}, {})
                                      : take_keyframes(video, picks, {}, {}))};
}

}  // namespace methods

Summary analyse(const Recording& recording, const Sections& sections, const RunOptions& run,
                const StillCallback& on_still) {
    methods::check_sections(sections);
    media::Video video(recording, run);
    auto [summary, keyframe_warnings, skim_warnings] =
        methods::analyse(video, sections, on_still, on_still);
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

Summary find_events(const Recording& recording, const EventOptions& options, const RunOptions& run,
                    const StillCallback& on_still) {
    return analyse(recording, {.events = options}, run, on_still);
}

}  // namespace keyreel
