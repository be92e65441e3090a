#include "select/clip_plan.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <map>
#include <optional>
#include <queue>
#include <utility>

#include "core/ranges.hpp"

namespace keyreel::select {
namespace {

// What these add to, or take from, a stretch's mean importance.
constexpr double weight_of_spread = 0.2;   ///< For each even spacing away from the rest, up to two.
constexpr double weight_of_variety = 0.2;  ///< For looking like none of them.
constexpr double weight_of_edges = 0.15;

/// Leaving out less than this many seconds between two clips would look like a fault.
constexpr double least_gap = 1;

struct Offer {
    FrameRange frames;
    double gain = 0;
};

class Planner {
public:
    explicit Planner(const ClipCosts& costs)
        : costs_(costs),
          range_(costs.footage().range),
          left_(costs.budget()),
          usual_length_(std::clamp(0.8 * std::sqrt(left_), 3.0, 10.0)),
          spacing_(costs.seconds(range_) * std::min(usual_length_ / left_, 1.0)) {}

    void take(FrameRange frames) {
        taken_.emplace(frames.first, frames);
        left_ -= costs_.seconds(frames);
    }

    /// Taking a stretch seldom raises another's gain. So an offer's last known gain bounds its
    /// present one, and only the leading offer needs judging again.
    void fill() {
        std::priority_queue<std::pair<double, std::int64_t>> leaders;
        const auto enter = [&](std::int64_t start) {
            if (const auto offer = offer_from(start)) leaders.emplace(offer->gain, start);
        };
        const std::vector<std::int64_t> starts = costs_.starts();
        for (const std::int64_t start : starts)
            usual_edge_ += std::min(costs_.opening(start), ClipCosts::interruption) /
                           static_cast<double>(starts.size());
        for (const std::int64_t start : starts) enter(start);
        for (const auto& [first, frames] : taken_) enter(frames.end);

        while (!leaders.empty() && left_ > costs_.shortest() / 4) {
            const std::int64_t start = leaders.top().second;
            leaders.pop();
            const auto offer = offer_from(start);
            if (!offer) continue;
            if (!leaders.empty() && offer->gain < leaders.top().first) {
                leaders.emplace(offer->gain, start);
            } else {
                take(offer->frames);
                enter(offer->frames.end);
            }
        }
    }

    [[nodiscard]] Clips clips() const {
        Clips all;
        for (const auto& [first, frames] : taken_) all.push_back(frames);
        return joined(std::move(all));
    }

private:
    using Taken = std::map<std::int64_t, FrameRange>;

    /// The free frames around a start.
    struct Room {
        FrameRange frames;
        bool follows_clip = false;
        bool precedes_clip = false;
    };

    [[nodiscard]] std::optional<Offer> offer_from(std::int64_t start) const {
        const auto next = taken_.upper_bound(start);
        Room room{range_, next != taken_.begin(), next != taken_.end()};
        if (room.follows_clip) room.frames.first = std::prev(next)->second.end;
        if (room.precedes_clip) room.frames.end = next->first;
        if (!room.frames.contains(start)) return std::nullopt;

        const FrameRange frames = stretch_from(start, room);
        const bool extends_previous = room.follows_clip && frames.first == room.frames.first;
        const bool extends_next = room.precedes_clip && frames.end == room.frames.end;
        const double length = costs_.seconds(frames);
        const bool is_too_short = length < costs_.shortest() && !extends_previous && !extends_next;
        if (frames.empty() || is_too_short || length > left_ + (costs_.shortest() / 4)) {
            return std::nullopt;
        }

        double gap = 2 * spacing_;
        if (room.follows_clip)
            gap = std::min(gap, costs_.seconds({room.frames.first, frames.first}));
        if (room.precedes_clip) gap = std::min(gap, costs_.seconds({frames.end, room.frames.end}));
        // Growing a clip saves an edge. Where all edges are costly, that must not bunch the clips.
        double edges = (extends_previous ? usual_edge_ : costs_.opening(frames.first)) +
                       (extends_next ? usual_edge_ : costs_.closing(frames.end));
        // One quiet edge alone says little, or music would push all clips to where it fades.
        if (edges < ClipCosts::stray) edges = std::min<double>(edges, ClipCosts::interruption);
        return Offer{frames, (costs_.worth(frames) / length) + (weight_of_spread * gap / spacing_) +
                                 (weight_of_variety * variety(frames, next)) -
                                 (weight_of_edges * edges)};
    }

    /// About the usual length, ending where that is best. Empty if it cannot end in the room.
    [[nodiscard]] FrameRange stretch_from(std::int64_t start, const Room& room) const {
        if (room.follows_clip && costs_.seconds({room.frames.first, start}) < least_gap) {
            start = room.frames.first;
        }
        const bool is_last = left_ < 1.5 * usual_length_;
        const double wanted = is_last ? left_ : usual_length_;
        const double shortest = is_last ? 0.85 * wanted : costs_.shortest();
        const double longest = is_last ? wanted + (costs_.shortest() / 4) : 1.5 * wanted;

        FrameRange best{start, start};
        double least = std::numeric_limits<double>::infinity();
        for (FrameRange frames{start, start + 1}; frames.end <= room.frames.end; ++frames.end) {
            const double length = costs_.seconds(frames);
            if (length > longest && (costs_.seconds(best) >= costs_.shortest() || is_last)) break;
            const double cost = costs_.closing(frames.end) + (std::abs(length - wanted) / wanted) +
                                (length < shortest ? 10 : 0) - (costs_.worth(frames) / length);
            if (cost < least) {
                least = cost;
                best = frames;
            }
        }
        const FrameRange rest{start, room.frames.end};
        const bool closes_gap = room.precedes_clip && costs_.seconds(rest) <= left_ &&
                                costs_.seconds({best.end, rest.end}) < least_gap;
        return closes_gap ? rest : best;
    }

    /// From 0, if a stretch taken nearby looks the same, to 1. `next` is the first taken after it.
    [[nodiscard]] double variety(FrameRange frames, Taken::const_iterator next) const {
        constexpr int compared_each_way = 16;
        constexpr float unlike = 0.5F;
        const auto look_of = [&](FrameRange stretch) -> const Appearance& {
            return costs_.footage().looks[costs_.second_of(stretch.first + (stretch.size() / 2))];
        };
        auto other = std::ranges::prev(next, compared_each_way, taken_.begin());
        const auto end = std::ranges::next(next, compared_each_way, taken_.end());
        float nearest = unlike;
        for (; other != end; ++other) {
            nearest = std::min(nearest, look_of(frames).distance(look_of(other->second)));
        }
        return nearest / unlike;
    }

    const ClipCosts& costs_;
    FrameRange range_;
    double left_;            ///< Seconds of the budget.
    double usual_length_;    ///< A longer skim has longer clips as well as more.
    double spacing_;         ///< Between clips that are spread evenly.
    double usual_edge_ = 0;  ///< The mean cost of starting a clip.
    Taken taken_;            ///< By first frame.
};

}  // namespace

Clips plan_clips(const ClipCosts& costs, const Clips& clips) {
    Planner planner(costs);
    for (const FrameRange clip : clips) planner.take(clip);
    planner.fill();
    return planner.clips();
}

}  // namespace keyreel::select
