#include "methods/multiview_plan.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace keyreel::methods {
namespace {

/// The first of `frames` that needs no other picture, or else that is decoded anyway.
std::int64_t cheapest_among(const VideoIndex& index, FrameRange frames) {
    const std::int64_t last_key = index.gop_of(frames.end - 1).frames.first;
    if (last_key >= frames.first) return last_key;
    return std::ranges::min(
        std::views::iota(frames.first, frames.end), {},
        [&](std::int64_t frame) -> bool { return index.packet_of(frame).disposable; });
}

}  // namespace

std::vector<FrameRange> moving_stretches(std::span<const Event> events, FrameRange selection) {
    std::vector<FrameRange> stretches;
    std::int64_t moving = 0;
    for (const Event& event : events) {
        stretches.push_back(event.frames);
        moving += event.frames.size();
    }
    if (moving == 0 || moving * 20 > selection.size() * 19) return {selection};
    return stretches;
}

std::vector<select::Motion> motions_of(const VideoIndex& index, std::span<const Event> events,
                                       const EventOptions& options, FrameRange selection) {
    const auto moved = [&](std::int64_t frame, double seconds) {
        return index.first_frame_from(
            Time::from_seconds(std::max(index.seconds(frame) + seconds, 0.0)));
    };
    std::vector<select::Motion> motions;
    for (const Event& event : events) {
        const std::int64_t best = event.keyframe.frame;
        auto [first, end] = event.frames;
        // At the selection's ends, any part of a lead may have been cut off.
        if (first > selection.first) first = moved(first, options.lead_in.seconds());
        if (end < selection.end) end = moved(end, -options.lead_out.seconds());
        motions.push_back({{std::min(first, best), std::max(end, best + 1)}, best});
    }
    return motions;
}

std::vector<std::int32_t> sample_stretches(const VideoIndex& index,
                                           std::span<const FrameRange> stretches,
                                           std::span<const select::Motion> motions, int count) {
    constexpr double usual_spacing = 0.2;
    constexpr double most_samples = 12'000;
    constexpr double samples_per_stretch = 8;
    constexpr double samples_per_pick = 4;
    double seconds = 0;
    for (const FrameRange stretch : stretches) seconds += index.time(stretch).seconds();
    double moving = motions.empty() ? seconds : 0;
    for (const select::Motion& motion : motions) moving += index.time(motion.frames).seconds();

    std::vector<std::int32_t> frames;
    for (const FrameRange stretch : stretches) {
        const double widest =
            std::min(seconds / most_samples, index.time(stretch).seconds() / samples_per_stretch);
        const double spacing =
            std::min(std::max(usual_spacing, widest), moving / (samples_per_pick * count));
        const auto slot_of = [&](std::int64_t frame) {
            constexpr double rounding = 1e-6;
            return std::floor((index.time({stretch.first, frame}).seconds() / spacing) + rounding);
        };
        for (FrameRange slot{stretch.first, stretch.first}; slot.end < stretch.end;) {
            slot.first = slot.end++;
            while (slot.end < stretch.end && slot_of(slot.end) == slot_of(slot.first)) ++slot.end;
            frames.push_back(static_cast<std::int32_t>(cheapest_among(index, slot)));
        }
    }
    // Else a brief event could fall between two samples.
    for (const select::Motion& motion : motions)
        frames.push_back(static_cast<std::int32_t>(motion.best));
    std::ranges::sort(frames);
    frames.erase(std::ranges::unique(frames).begin(), frames.end());
    return frames;
}

}  // namespace keyreel::methods
