#include "methods/size_evidence.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "core/median.hpp"

namespace keyreel::methods {
namespace {

/// A picture that is predicted from the past alone. Whatever is new appears in one of these.
struct Anchor {
    std::int64_t frame;
    double seconds;
    double cost;  ///< Its payload, as a share of the key picture's.
};

using Anchors = std::span<const Anchor>;

/// How strong the evidence of a hidden change must be. Costs are shares of the key picture's.
struct Limits {
    double spike_cost;   ///< A spike costs at least this,
    double spike_ratio;  ///< and this many times the level on its lower side.
    int spike_rivals;    ///< With more of its like nearby, it is the encoder's rhythm.
    double step_ratio;   ///< Of the levels before and after a costly cut that left no spike.
    double jump_ratio;   ///< The same for a cheap one, as between a still picture and a simple one.
    double blind_cost;   ///< Where anchors usually cost this, no cut would stand out.
    double swell_ratio;  ///< A dissolve costs this many times the level after it,
    double swell_rate;   ///< and at least this much each second.
};

constexpr double never = std::numeric_limits<double>::infinity();

constexpr Limits wary{.spike_cost = 0.15,
                      .spike_ratio = 2,
                      .spike_rivals = std::numeric_limits<int>::max(),
                      .step_ratio = 2,
                      .jump_ratio = 6,
                      .blind_cost = 0.3,
                      .swell_ratio = 2,
                      .swell_rate = 0.8};

/// For a GOP as short as one shot, from an encoder that starts a GOP at each change of scene.
constexpr Limits trusting{.spike_cost = 0.4,
                          .spike_ratio = 2.5,
                          .spike_rivals = 1,
                          .step_ratio = never,
                          .jump_ratio = 12,
                          .blind_cost = 1,
                          .swell_ratio = 2.5,
                          .swell_rate = 1.5};
constexpr double longest_trusted_seconds = 5;

/// Anchors to each side that set the level.
constexpr std::size_t level_reach = 5;

template <class T>
std::span<const T> up_to_first(std::span<const T> items, std::size_t count) {
    return items.first(std::min(count, items.size()));
}

template <class T>
std::span<const T> up_to_last(std::span<const T> items, std::size_t count) {
    return items.last(std::min(count, items.size()));
}

std::span<const Gop> gops_around(const VideoIndex& index, const Gop& gop) {
    constexpr std::size_t reach = 4;
    const std::size_t number = &gop - index.gops.data();
    return up_to_last(up_to_first(std::span(index.gops), number + reach), 2 * reach);
}

double key_payload(const VideoIndex& index, const Gop& gop) {
    return std::max(index.packets[gop.packet].payload, 1);
}

std::vector<Anchor> anchors_of(const VideoIndex& index, const Gop& gop) {
    std::vector<Anchor> anchors;
    const double whole = key_payload(index, gop);
    std::int64_t latest = gop.frames.first;
    double payload = 0;
    for (const PacketInfo& packet : std::span(index.packets).subspan(gop.packet + 1)) {
        if (packet.frame >= gop.frames.end) break;
        // A picture that is never shown is paid for by the next one that is.
        if (packet.frame == PacketInfo::no_frame || packet.frame > latest)
            payload += packet.payload;
        if (packet.frame <= latest) continue;
        latest = packet.frame;
        anchors.push_back({latest, index.seconds(latest), std::exchange(payload, 0) / whole});
    }
    return anchors;
}

/// The median cost, or `otherwise` for no anchors.
double level_of(Anchors anchors, double otherwise = 0) {
    return anchors.empty() ? otherwise : median_of(anchors, &Anchor::cost);
}

/// The other anchors within about a second that cost nearly as much as this one, or more.
std::ptrdiff_t count_rivals(Anchors anchors, const Anchor& spike) {
    constexpr double reach_seconds = 1.2;
    const auto from = [&](double seconds) {
        return std::ranges::lower_bound(anchors, seconds, {}, &Anchor::seconds);
    };
    return std::count_if(from(spike.seconds - reach_seconds), from(spike.seconds + reach_seconds),
                         [&](const Anchor& other) { return other.cost > 0.7 * spike.cost; }) -
           1;
}

/// Whether the last of `anchors` ends a costly stretch that paid for a whole new picture.
bool ends_swell(Anchors anchors, double level_after, const Limits& limits) {
    constexpr double longest_dissolve = 3;
    if (anchors.back().cost <= limits.swell_ratio * level_after) return false;
    double paid = 0;
    for (auto anchor = anchors.rbegin(); anchor != anchors.rend(); ++anchor) {
        const double seconds = anchors.back().seconds - anchor->seconds;
        if (seconds > longest_dissolve || anchor->cost <= 0.6 * limits.swell_ratio * level_after)
            break;
        paid += anchor->cost - level_after;
        if (paid > 1 && paid > limits.swell_rate * seconds) return true;
    }
    return false;
}

bool may_end_change(Anchors anchors, std::size_t at, const Limits& limits) {
    const Anchors earlier = up_to_last(anchors.first(at), level_reach);
    const Anchors later = up_to_first(anchors.subspan(at + 1), level_reach);
    const double before = level_of(earlier, level_of(later));
    const double after = level_of(later, before);
    const auto [low, high] = std::minmax(before, after);
    if (high > limits.blind_cost) return true;

    const double cost = anchors[at].cost;
    if (cost > 1.3 * high) {
        const bool is_spike = cost > limits.spike_cost && cost > limits.spike_ratio * low;
        if (is_spike && count_rivals(anchors, anchors[at]) <= limits.spike_rivals) return true;
        if (cost > limits.jump_ratio * low) return true;
    }
    // A level needs a few anchors to be told from chance.
    constexpr std::size_t fewest = 3;
    if (later.size() < fewest) return false;
    const double step_ratio =
        std::min(high > limits.spike_cost ? limits.step_ratio : never, limits.jump_ratio);
    return (earlier.size() >= fewest && high > step_ratio * low) ||
           ends_swell(anchors.first(at + 1), after, limits);
}

/// In a fade through black or white the cost sinks as the picture goes. The encoder then starts
/// a GOP on a picture that is still faint, and goes on paying as it comes up.
bool starts_in_fade(const VideoIndex& index, const Gop& gop, Anchors anchors) {
    constexpr std::size_t reach = 8;
    if (&gop == index.gops.data() || level_of(up_to_first(anchors, reach)) < 0.2) return false;
    const std::vector<Anchor> previous = anchors_of(index, *(&gop - 1));
    const Anchors last = up_to_last(Anchors(previous), 2 * reach);
    return last.size() >= reach &&
           std::ranges::min(last.last(2), {}, &Anchor::cost).cost < 0.35 * level_of(last);
}

bool is_trusted(const VideoIndex& index, const Gop& gop) {
    const auto marks_scene = [&](const Gop& other) {
        return starts_at_scene_change(index, other.frames.first);
    };
    return index.time(gop.frames).seconds() < longest_trusted_seconds &&
           std::ranges::count_if(gops_around(index, gop), marks_scene) >= 2;
}

}  // namespace

bool starts_at_scene_change(const VideoIndex& index, std::int64_t frame) {
    const Gop& gop = index.gop_of(frame);
    if (gop.frames.first != frame || frame == 0) return false;
    // The GOP before is short, both in frames and in time, for one of those around.
    const FrameRange before = (&gop - 1)->frames;
    return std::ranges::any_of(gops_around(index, gop), [&](const Gop& other) {
        return before.size() < other.frames.size() - 1 &&
               index.time(before).seconds() < 0.9 * index.time(other.frames).seconds();
    });
}

std::int64_t end_of_possible_changes(const VideoIndex& index, const Gop& gop) {
    constexpr double longest_fade_in = 2.5;
    const std::vector<Anchor> anchors = anchors_of(index, gop);
    if (anchors.empty()) return gop.frames.first + 1;
    const Limits& limits = is_trusted(index, gop) ? trusting : wary;
    const double fade_end = index.seconds(gop.frames.first) +
                            (starts_in_fade(index, gop, anchors) ? longest_fade_in : 0);
    for (std::size_t at = anchors.size(); at-- > 0;) {
        const Anchor& anchor = anchors[at];
        if (anchor.seconds < fade_end || index.packet_of(anchor.frame).intra ||
            may_end_change(anchors, at, limits)) {
            return anchor.frame + 1;
        }
    }
    return gop.frames.first + 1;
}

std::int64_t end_of_possible_motion(const VideoIndex& index, const Gop& gop,
                                    std::int32_t least_payload) {
    // A picture that says only "nothing changed" has about this size. If the smallest is larger,
    // it codes noise, in which a small thing can hide.
    const bool says_nothing = least_payload <= std::max(40.0, 0.005 * key_payload(index, gop));
    const double limit = says_nothing ? (1.15 * least_payload) + 6 : 0;
    std::int64_t end = gop.frames.end;
    while (end > gop.frames.first + 1 && index.packet_of(end - 1).payload <= limit) --end;
    return end;
}

}  // namespace keyreel::methods
