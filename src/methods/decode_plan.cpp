#include "methods/decode_plan.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <span>

#include "core/appearance.hpp"
#include "methods/onlooker.hpp"
#include "methods/size_evidence.hpp"

namespace keyreel::methods {
namespace {

/// After a change, the picture gets this long to settle.
constexpr double settling_seconds = 0.2;

/// Key frames whose backgrounds are compared lie at least this far apart, in a long video.
constexpr double probe_interval = 4;

/// The stretch between two probes, and the share of the picture that changed over it.
struct Interval {
    FrameRange frames;
    float change = 1;
};

std::vector<Interval> probe(media::Video& video, std::span<const Gop> gops) {
    const VideoIndex& index = video.index();
    const double step = std::min(probe_interval, index.time(video.selection()).seconds() / 12);
    std::vector<std::int32_t> frames;
    for (const Gop& gop : gops) {
        if (frames.empty() || index.time({frames.back(), gop.frames.first}).seconds() >= step) {
            frames.push_back(static_cast<std::int32_t>(gop.frames.first));
        }
    }
    std::vector<Interval> intervals;
    Thumbnail previous;
    const auto see = [&](std::int64_t frame, const media::Glance& glance) {
        if (!intervals.empty()) {
            intervals.back().frames.end = frame;
            intervals.back().change = changed_share(previous, glance.thumbnail);
        }
        intervals.push_back({.frames = {frame, gops.back().frames.end}});
        previous = glance.thumbnail;
    };
    show_to({frames, see}, video, "surveying");
    return intervals;
}

/// Where the scene stands still, so that something small may pass unseen by the sizes. Ascending
/// by first frame.
std::vector<FrameRange> find_still_scenes(media::Video& video, std::span<const Gop> gops) {
    constexpr float nothing_changed = 0.015F;
    constexpr float same_background = 0.3F;
    constexpr double longer_than_a_shot = 12;

    const std::vector<Interval> intervals = probe(video, gops);
    const double long_enough =
        std::min(longer_than_a_shot, video.index().time(video.selection()).seconds() / 4);
    std::vector<FrameRange> scenes;
    for (auto first = intervals.begin(); first != intervals.end();) {
        const auto end = std::find_if(first, intervals.end(), [](const Interval& interval) {
            return interval.change > same_background;
        });
        if (end == first) {
            ++first;
            continue;
        }
        const bool lasts =
            video.index().time({first->frames.first, end->frames.first}).seconds() >= long_enough;
        if (lasts ||
            std::any_of(first, end, [](const Interval& i) { return i.change < nothing_changed; })) {
            // The scene begins and ends somewhere in the intervals to either side.
            scenes.push_back(
                {(first == intervals.begin() ? first : first - 1)->frames.first, end->frames.end});
        }
        first = end;
    }
    return scenes;
}

std::int32_t least_payload(const VideoIndex& index) {
    std::int32_t least = std::numeric_limits<std::int32_t>::max();
    for (const int packet : index.frame_packet)
        least = std::min(least, index.packets[packet].payload);
    return least;
}

/// The end of the frames whose packets look damaged, which only decoding them can settle.
std::int64_t end_of_suspects(const VideoIndex& index, const Gop& gop) {
    std::int64_t end = gop.frames.end;
    while (end > gop.frames.first && !index.packet_of(end - 1).suspect) --end;
    return end;
}

/// How many seconds may pass since the last look before `frame` gets one.
double look_interval(const VideoIndex& index, std::int64_t frame) {
    constexpr double if_decoded_anyway = 0.11;
    constexpr double if_all_are_keys = 0.24;
    constexpr double under_half_a_second = 0.45;
    const PacketInfo& packet = index.packet_of(frame);
    const Gop& gop = index.gop_of(frame);
    if (packet.suspect) return 0;
    if (gop.frames.size() == 1) return if_all_are_keys;
    if (frame == gop.frames.first) return 0;
    if (!packet.disposable) return if_decoded_anyway;
    const bool adds_nothing = packet.payload < 0.02 * index.packets[gop.packet].payload;
    return adds_nothing ? std::numeric_limits<double>::infinity() : under_half_a_second;
}

}  // namespace

std::vector<std::int32_t> plan_decoding(media::Video& video, double longest_unseen) {
    const VideoIndex& index = video.index();
    const FrameRange selection = video.selection();
    const auto gops = index.gops_over(selection);
    const auto frame_at = [&](double seconds) {
        return index.first_frame_from(Time::from_seconds(seconds));
    };

    // How far to decode each GOP, first by the bitstream alone.
    std::vector<FrameRange> ranges;
    std::int64_t left_out = 0;
    for (const Gop& gop : gops) {
        std::int64_t end = end_of_possible_changes(index, gop);
        if (end > gop.frames.first + 1) end = frame_at(index.seconds(end) + settling_seconds);
        end = std::max({end, end_of_suspects(index, gop), selection.first + 1,
                        frame_at(index.seconds(gop.frames.end) - longest_unseen)});
        ranges.push_back({gop.frames.first, std::min(end, gop.frames.end)});
        left_out += gop.frames.end - ranges.back().end;
    }

    // Probing costs too, so it must have something to save.
    const bool probes = gops.size() > 2 && left_out * 8 > selection.size();
    const std::int32_t least = least_payload(index);
    for (const FrameRange scene :
         probes ? find_still_scenes(video, gops) : std::vector{selection}) {
        for (const Gop& gop : index.gops_over(scene)) {
            auto& end = ranges[&gop - gops.data()].end;
            end = std::max(end, end_of_possible_motion(index, gop, least));
        }
    }

    for (FrameRange& range : ranges) {
        range = {std::max(range.first, selection.first), std::min(range.end, selection.end)};
    }
    return plan_ranges(index, ranges);
}

std::vector<std::int32_t> plan_ranges(const VideoIndex& index, std::span<const FrameRange> ranges) {
    std::vector<std::int32_t> frames;
    for (const FrameRange range : ranges) {
        for (std::int64_t frame = range.first; frame < range.end; ++frame) {
            if (frames.empty() ||
                index.time({frames.back(), frame + 1}).seconds() > look_interval(index, frame)) {
                frames.push_back(static_cast<std::int32_t>(frame));
            }
        }
    }
    return frames;
}

}  // namespace keyreel::methods
