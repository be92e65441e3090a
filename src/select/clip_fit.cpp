#include "select/clip_fit.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <optional>
#include <utility>

#include "core/ranges.hpp"

namespace keyreel::select {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

/// How far an edge may move in search of a pause or a cut, in seconds.
constexpr double edge_reach = 2;

/// A place for an edge.
struct Move {
    std::int64_t frame = 0;
    double seconds = 0;  ///< That it adds to the clip.
    double cost = 0;
};

using Moves = std::vector<Move>;

/// The places in [`least`, `most`] for the edge that is now at `frame`, and that place itself.
/// `usual_worth` is that of a second: what one edge gains in length, others have to give up.
Moves moves_of(const ClipCosts& costs, std::int64_t frame, bool opens, std::int64_t least,
               std::int64_t most, double usual_worth) {
    constexpr double cost_of_distance = 0.1;
    const auto move_to = [&](std::int64_t place) {
        const FrameRange added = opens ? FrameRange{place, frame} : FrameRange{frame, place};
        const double seconds = costs.seconds(added);
        return Move{place, seconds,
                    (opens ? costs.opening(place) : costs.closing(place)) - costs.worth(added) +
                        (usual_worth * seconds) + (cost_of_distance * std::abs(seconds))};
    };
    Moves moves{move_to(frame)};
    for (const int step : {-1, 1}) {
        const std::size_t known = moves.size();
        for (auto place = frame + step; step < 0 ? place >= least : place <= most; place += step) {
            const Move move = move_to(place);
            if (std::abs(move.seconds) > edge_reach && moves.size() > known) break;
            if (move.cost != never) moves.push_back(move);
        }
    }
    return moves;
}

/// One move for each edge, so that their costs and that of the total length are least: a
/// multiple-choice knapsack. Of the ways that reach about the same length, it keeps the cheapest.
std::vector<std::int64_t> cheapest_places(const ClipCosts& costs, std::span<const Moves> edges,
                                          double total) {
    constexpr int lanes = 256;
    double band = 2 * edge_reach;
    for (const Moves& moves : edges) {
        for (const Move& move : moves) band = std::max(band, 2 * std::abs(move.seconds));
    }
    band += std::abs(total - costs.budget());
    // The budget itself lies at the very top of a lane, so no way that runs over displaces it.
    const double lowest = costs.budget() - band + 1e-7;
    const double lanes_per_second = lanes / (2 * band);

    struct Way {
        double cost = never;
        double total = 0;
        std::int32_t from = 0;  ///< The lane before.
        std::int32_t move = 0;
    };
    std::vector<std::vector<Way>> ways{{Way{0, total}}};
    for (const Moves& moves : edges) {
        std::vector<Way> next(lanes);
        for (std::int32_t from = 0; from < std::ssize(ways.back()); ++from) {
            const Way& way = ways.back()[from];
            for (std::int32_t i = 0; way.cost != never && i < std::ssize(moves); ++i) {
                const Way longer{way.cost + moves[i].cost, way.total + moves[i].seconds, from, i};
                const double lane = (longer.total - lowest) * lanes_per_second;
                Way& best = next[static_cast<int>(std::clamp(lane, 0.0, lanes - 1.0))];
                if (longer.cost < best.cost) best = longer;
            }
        }
        ways.push_back(std::move(next));
    }

    Way way = std::ranges::min(ways.back(), {}, [&](const Way& last) {
        return last.cost + costs.length_cost(last.total);
    });
    std::vector<std::int64_t> places(edges.size());
    for (std::size_t edge = edges.size(); edge-- > 0; way = ways[edge][way.from]) {
        places[edge] = edges[edge][way.move].frame;
    }
    return places;
}

/// Clips, and what they cost in all.
struct Choice {
    Clips clips;
    double cost = never;
};

double cost_of(const ClipCosts& costs, FrameRange clip) {
    return costs.opening(clip.first) + costs.closing(clip.end) - costs.worth(clip) +
           (3 * std::max(costs.shortest() - costs.seconds(clip), 0.0));
}

/// `kept`, with the one clip more that completes it best, if any does. That may lengthen another.
Choice complete(const ClipCosts& costs, std::span<const std::int64_t> starts, Clips kept) {
    const double total = costs.seconds(kept);
    std::optional<FrameRange> best;
    double least = costs.length_cost(total);
    for (const std::int64_t start : starts) {
        const auto next = std::ranges::upper_bound(kept, start, {}, &FrameRange::first);
        if (next != kept.begin() && start < (next - 1)->end) continue;
        const std::int64_t limit = next == kept.end() ? costs.footage().range.end : next->first;
        const std::int64_t ideal = std::clamp(
            costs.frame_at(costs.time(start) + costs.budget() - total), start + 1, limit);
        std::int64_t shorter = ideal - 1;
        std::int64_t longer = ideal;
        while (shorter > start && costs.closing(shorter) >= ClipCosts::stray) --shorter;
        while (longer < limit && costs.closing(longer) >= ClipCosts::stray) ++longer;
        for (const FrameRange clip :
             {FrameRange{start, shorter}, {start, ideal}, {start, longer}}) {
            const double cost =
                cost_of(costs, clip) + costs.length_cost(total + costs.seconds(clip));
            if (clip.empty() || cost >= least) continue;
            least = cost;
            best = clip;
        }
    }
    for (const FrameRange clip : kept) least += cost_of(costs, clip);
    if (best) kept.push_back(*best);
    return {joined(std::move(kept)), least};
}

/// `clips` without `piece` if it lies in one of them, and else with it.
Clips toggled(Clips clips, FrameRange piece) {
    const auto holder =
        std::ranges::find_if(clips, [&](FrameRange clip) { return clip.contains(piece.first); });
    if (holder != clips.end()) piece = {piece.end, std::exchange(holder->end, piece.first)};
    clips.push_back(piece);
    std::erase_if(clips, [](FrameRange clip) { return clip.empty(); });
    return joined(std::move(clips));
}

/// A few hundred from all over the footage, and the edges of `clips`.
std::vector<std::int64_t> starts_to_try(const ClipCosts& costs, const Clips& clips) {
    constexpr std::size_t most = 400;
    const std::vector<std::int64_t> all = costs.starts();
    std::vector<std::int64_t> starts;
    for (std::size_t i = 0; i < all.size(); i += 1 + (all.size() / most)) starts.push_back(all[i]);
    for (const auto [first, end] : clips) {
        starts.push_back(first);
        const bool can_grow =
            end < costs.footage().range.end && costs.opening(end) != ClipCosts::barred;
        if (can_grow) starts.push_back(end);
    }
    return starts;
}

/// What a trade may start from: `clips`, and the same with one dropped. Then each of those with a
/// long piece that cannot be cut put in or left out.
std::vector<Clips> bases_of(const ClipCosts& costs, std::span<const std::int64_t> starts,
                            const Clips& clips) {
    constexpr std::size_t most_dropped = 12;
    constexpr std::size_t most_toggled = 24;
    constexpr double long_piece = 0.5;
    std::vector<Clips> bases{clips};
    const std::size_t dropped = std::min(clips.size(), most_dropped);
    for (std::size_t i = 0; i < dropped; ++i) {
        Clips& kept = bases.emplace_back(clips);
        kept.erase(kept.begin() + static_cast<long>(i * clips.size() / dropped));
    }

    std::vector<FrameRange> pieces;
    for (const std::int64_t start : starts) {
        FrameRange piece{start, start + 1};
        while (costs.closing(piece.end) == ClipCosts::barred) ++piece.end;
        if (costs.seconds(piece) > long_piece) pieces.push_back(piece);
    }
    for (std::size_t at = 0; at < pieces.size(); at += 1 + (pieces.size() / most_toggled)) {
        for (std::size_t i = 0; i <= dropped; ++i) bases.push_back(toggled(bases[i], pieces[at]));
    }
    return bases;
}

}  // namespace

Clips fit_edges(const ClipCosts& costs, const Clips& clips, std::span<const FrameRange> bounds) {
    if (clips.empty()) return {};
    const double total = costs.seconds(clips);
    double usual_worth = 0;
    for (const FrameRange clip : clips) usual_worth += costs.worth(clip) / total;

    // Two edges that could meet each keep to their own half of the way.
    std::vector<Moves> edges;
    for (std::size_t i = 0; i < clips.size(); ++i) {
        const auto [first, end] = clips[i];
        FrameRange room = *(std::ranges::upper_bound(bounds, first, {}, &FrameRange::first) - 1);
        if (i > 0) room.first = std::max(room.first, (clips[i - 1].end + first) / 2);
        if (i + 1 < clips.size()) room.end = std::min(room.end, (end + clips[i + 1].first) / 2);
        const double middle = (costs.time(first) + costs.time(end)) / 2;
        const double core = 0.4 * costs.shortest();
        const std::int64_t latest_start = std::max(first, costs.frame_at(middle - core) - 1);
        const std::int64_t earliest_end = std::max(latest_start + 1, costs.frame_at(middle + core));
        edges.push_back(moves_of(costs, first, true, room.first, latest_start, usual_worth));
        edges.push_back(moves_of(costs, end, false, earliest_end, room.end, usual_worth));
    }

    const std::vector<std::int64_t> places = cheapest_places(costs, edges, total);
    Clips fitted;
    for (std::size_t i = 0; i < places.size(); i += 2) fitted.push_back({places[i], places[i + 1]});
    return joined(std::move(fitted));
}

Clips trade_clips(const ClipCosts& costs, Clips clips) {
    const auto length_cost = [&](const Clips& some) {
        return costs.length_cost(costs.seconds(some));
    };
    while (clips.empty() || !costs.meets_budget(costs.seconds(clips))) {
        const std::vector<std::int64_t> starts = starts_to_try(costs, clips);
        Choice best{clips};
        for (Clips& kept : bases_of(costs, starts, clips)) {
            Choice choice = complete(costs, starts, std::move(kept));
            if (choice.cost < best.cost && length_cost(choice.clips) < length_cost(clips) - 1e-3) {
                best = std::move(choice);
            }
        }
        if (best.cost == never) break;
        clips = std::move(best.clips);
    }
    return clips;
}

}  // namespace keyreel::select
