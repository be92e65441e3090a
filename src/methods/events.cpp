#include "methods/events.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "core/ranges.hpp"
#include "keyreel/error.hpp"
#include "media/motion_picture.hpp"
#include "methods/events_idle.hpp"
#include "methods/still_maker.hpp"
#include "segment/motion.hpp"
#include "segment/motion_detector.hpp"

namespace keyreel::methods {
namespace {

using segment::MotionEvent;

/// Of an idle stretch, key frames at least this many seconds apart are looked at.
constexpr double idle_step = 1.9;

double least_size_of(const EventOptions& options) {
    return options.least_size.value_or(segment::default_least_size);
}

/// A frame, made small.
struct MotionLook {
    std::int64_t frame = 0;
    std::unique_ptr<const MotionPicture> picture;
    std::shared_ptr<const MotionZone> zone;
};

std::shared_ptr<const MotionZone> zone_of(const media::Frame& frame, const media::Video& video,
                                          const EventOptions& options) {
    try {
        return std::make_shared<MotionZone>(media::make_motion_zone(frame, options.regions));
    } catch (const OptionError& error) {
        throw OptionError(fmt::format("{}: {}", video.source().path, error.what()));
    }
}

/// Shows `see` those of `frames` that are undamaged, in order. They are decoded exactly: without
/// the loop filter, noise grows into blots that look like objects.
void look_for_motion(media::Video& video, const EventOptions& options, std::string_view stage,
                     std::span<const std::int32_t> frames,
                     const std::function<void(const MotionLook&)>& see) {
    video.scan<MotionLook>(
        {stage, media::split_into_runs(video.index(), frames)},
        [&](const media::FrameSource& next_frame, const auto& emit) {
            std::shared_ptr<const MotionZone> zone;
            while (const auto frame = next_frame()) {
                if (!zone) zone = zone_of(*frame, video, options);
                if (frame->damaged) continue;
                emit({frame->number,
                      std::make_unique<MotionPicture>(media::make_motion_picture(*frame)), zone},
                     sizeof(MotionPicture));
            }
        },
        std::cref(see));
}

/// Adds frames about `motion_step` apart, where it can those that are decoded anyway.
void add_close_looks(std::vector<std::int32_t>& frames, const VideoIndex& index, FrameRange range) {
    constexpr double shortest = 0.75 * segment::motion_step;
    constexpr double longest = 1.4 * segment::motion_step;
    frames.push_back(static_cast<std::int32_t>(range.first));
    for (std::int64_t frame = range.first + 1; frame < range.end; ++frame) {
        const bool is_free =
            !index.packet_of(frame).disposable && index.gop_of(frame).frames.size() > 1;
        if ((is_free && index.time({frames.back(), frame}).seconds() > shortest) ||
            index.time({frames.back(), frame + 1}).seconds() > longest || frame + 1 == range.end) {
            frames.push_back(static_cast<std::int32_t>(frame));
        }
    }
}

/// Adds the range's key frames, `idle_step` apart, to `frames`, which is not empty.
void add_idle_looks(std::vector<std::int32_t>& frames, const VideoIndex& index, FrameRange range) {
    for (const Gop& gop : index.gops_over(range)) {
        const std::int64_t key = gop.frames.first;
        if (range.contains(key) && index.time({frames.back(), key}).seconds() >= idle_step) {
            frames.push_back(static_cast<std::int32_t>(key));
        }
    }
}

/// The stretches that need a close look: by their sizes, or because their key frames differ.
std::vector<FrameRange> find_busy_stretches(media::Video& video, const EventOptions& options) {
    const VideoIndex& index = video.index();
    const FrameRange whole = video.selection();
    if (options.exhaustive) return {whole};
    std::vector<FrameRange> busy = find_costly_stretches(index, whole, least_size_of(options));
    // No key frame need lie beyond the ends, to vouch for them.
    busy.push_back({whole.first, whole.first + 1});
    busy.push_back({whole.end - 1, whole.end});
    // What has appeared may move on cheaply, so it is followed as far as the next key frame.
    for (FrameRange& range : busy) {
        range = {std::max(index.gop_of(range.first).frames.first, whole.first),
                 std::min(index.gop_of(range.end - 1).frames.end, whole.end)};
    }
    busy = joined(std::move(busy));

    std::vector<std::int32_t> keys;
    for (std::size_t next = 1; next < busy.size(); ++next) {
        const FrameRange gap{busy[next - 1].end, busy[next].first};
        keys.push_back(static_cast<std::int32_t>(gap.first));
        add_idle_looks(keys, index, gap);
        keys.push_back(static_cast<std::int32_t>(gap.end));
    }
    std::unique_ptr<segment::MotionDetector> detector;
    std::int64_t previous = whole.first;
    look_for_motion(video, options, "surveying", keys, [&](const MotionLook& look) {
        if (!detector) {
            detector =
                std::make_unique<segment::MotionDetector>(*look.zone, least_size_of(options));
        }
        if (detector->look(*look.picture, index.seconds(look.frame)).moves) {
            busy.push_back({previous, look.frame + 1});
        }
        previous = look.frame;
    });
    return joined(std::move(busy));
}

std::vector<MotionEvent> track_events(media::Video& video, const EventOptions& options) {
    const VideoIndex& index = video.index();
    // Across a short gap an object may be waiting. After a long one, the scene is learnt anew.
    std::vector<std::int32_t> frames;
    std::vector<std::int64_t> fresh_starts;
    for (const FrameRange range : find_busy_stretches(video, options)) {
        const FrameRange gap{frames.empty() ? range.first : frames.back() + 1, range.first};
        if (index.time(gap).seconds() > segment::longest_rest) {
            fresh_starts.push_back(range.first);
        } else if (!gap.empty()) {
            add_idle_looks(frames, index, gap);
        }
        // With the key frame after it, which shows what has just left.
        add_close_looks(frames, index,
                        {range.first, std::min(range.end + 1, video.selection().end)});
    }

    // The leads are added afterwards, as they may reach into what is skipped.
    const EventOptions bare{.least_size = options.least_size, .lead_in = {}, .lead_out = {}};
    std::vector<MotionEvent> events;
    std::optional<segment::EventTracker> tracker;
    const auto keep = [&](const std::vector<MotionEvent>& certain) {
        events.insert(events.end(), certain.begin(), certain.end());
    };
    const auto finish = [&] {
        if (tracker) keep(tracker->finish(index.duration().seconds()));
        tracker.reset();
    };
    auto fresh_start = fresh_starts.begin();
    const auto decoded = options.exhaustive ? media::every_frame(video.selection()) : frames;
    look_for_motion(video, options, "finding events", decoded, [&](const MotionLook& look) {
        if (!std::ranges::binary_search(frames, look.frame)) return;
        for (; fresh_start != fresh_starts.end() && *fresh_start <= look.frame; ++fresh_start) {
            finish();
        }
        if (!tracker) tracker.emplace(bare, *look.zone);
        keep(tracker->add(*look.picture, index.seconds(look.frame), look.frame));
    });
    finish();
    return events;
}

/// The frames that show `motion` and its leads. A frame at either end that is held far beyond
/// those is left out: a recorder may hold one for as long as nothing happens.
FrameRange frames_of(const MotionEvent& motion, const media::Video& video,
                     const EventOptions& options) {
    const VideoIndex& index = video.index();
    const auto on_screen = [&](double seconds) {
        constexpr double rounding = 2e-6;
        const Time after = Time::from_seconds(std::max(seconds, 0.0) + rounding);
        return std::clamp(index.first_frame_from(after) - 1, video.selection().first,
                          video.selection().end - 1);
    };
    constexpr double slack = 0.6;
    const double lead_in = options.lead_in.seconds();
    const double lead_out = options.lead_out.seconds();
    const double start = motion.start - lead_in;
    const double end = motion.end + lead_out;
    FrameRange frames{on_screen(start), on_screen(end) + 1};
    if (start - index.seconds(frames.first) > slack + lead_in) ++frames.first;
    if (index.seconds(frames.end) - end > slack + lead_out) --frames.end;
    return {std::min(frames.first, motion.best_frame), std::max(frames.end, motion.best_frame + 1)};
}

/// With their leads, on whole frames. Those that then touch become one.
std::vector<Event> place_events(std::span<const MotionEvent> found, const media::Video& video,
                                const EventOptions& options) {
    const VideoIndex& index = video.index();
    std::vector<Event> events;
    double best_merit = 0;
    for (const MotionEvent& motion : found) {
        const FrameRange frames = frames_of(motion, video, options);
        const bool is_new = events.empty() || frames.first > events.back().frames.end;
        if (is_new) events.push_back({.frames = frames});
        Event& event = events.back();
        event.frames.end = frames.end;
        event.time = index.time(event.frames);
        if (!is_new && motion.merit <= best_merit) continue;
        best_merit = motion.merit;
        event.keyframe = {index.time(motion.best_frame), motion.best_frame, motion.share};
    }
    return events;
}

}  // namespace

void check_events(const EventOptions& options) {
    for (const auto [x, y, width, height] : options.regions) {
        if (x >= 0 && y >= 0 && width > 0 && height > 0) continue;
        throw OptionError(fmt::format(
            "the region {},{},{},{}: its corner must be from 0 on, and its sides over 0", x, y,
            width, height));
    }
    const double least_size = least_size_of(options);
    if (std::isnan(least_size) || least_size <= 0 || least_size > 1) {
        throw OptionError("the least size of an object must be over 0% and up to 100%");
    }
    if (options.lead_in.ticks < 0 || options.lead_out.ticks < 0) {
        throw OptionError("the lead-in and lead-out must be times from 0 on");
    }
}

std::vector<Event> find_events(media::Video& video, const EventOptions& options,
                               const StillCallback& on_still) {
    std::vector<Event> events = place_events(track_events(video, options), video, options);
    StillMaker stills(video, std::nullopt, on_still);
    for (const Event& event : events) stills.fetch(event.keyframe.frame);
    stills.finish();
    return events;
}

}  // namespace keyreel::methods
