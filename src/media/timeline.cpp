#include "media/timeline.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace keyreel::media {
namespace {

using Records = std::span<const PacketRecord>;
using PacketNumbers = std::vector<std::int32_t>;

constexpr std::int64_t no_stamp = PacketRecord::no_stamp;

/// Larger timestamps are damage. The bound keeps every sum of ticks from overflowing.
constexpr std::int64_t largest_stamp = std::int64_t{1} << 60;

/// Where decoding can first start. A stream with no key at all is tried from its start.
std::size_t first_start(Records records) {
    const auto start = std::ranges::find_if(
        records, [](const PacketRecord& record) { return record.key || record.info.recovery; });
    return start == records.end() ? 0 : start - records.begin();
}

/// Sorts `pictures` by `key` within each stretch over which that key does not start anew.
template <class Key>
PacketNumbers sorted_between_jumps(PacketNumbers pictures, Records records, Key key) {
    const auto key_of = [&](std::int32_t packet) { return key(records[packet]); };
    auto start = pictures.begin();
    std::int64_t highest = no_stamp;
    for (auto at = start; at != pictures.end(); ++at) {
        // A key picture shows after all that came before it.
        const bool far_back = std::cmp_greater_equal(at - start, reorder_reach) &&
                              key_of(*at) < key_of(*(at - reorder_reach)) &&
                              key_of(*at) < key_of(*(at - reorder_reach + 1));
        if (far_back || (records[*at].key && key_of(*at) <= highest)) {
            std::ranges::stable_sort(start, at, {}, key_of);
            start = at;
            highest = no_stamp;
        }
        highest = std::max(highest, key_of(*at));
    }
    std::ranges::stable_sort(start, pictures.end(), {}, key_of);
    return pictures;
}

/// Whether the codec's headers leave no doubt that `packets` show in this order.
bool is_surely_in_order(std::span<const std::int32_t> packets, Records records) {
    const auto is_sound = [&](std::int32_t packet) {
        const PacketRecord& record = records[packet];
        return record.ordered && !record.info.suspect && !record.after_gap;
    };
    // Only MPEG's B pictures share a place. Others do where the count has started anew.
    const auto clash = [&](std::int32_t a, std::int32_t b) {
        return records[a].order == records[b].order &&
               !(records[a].info.disposable && records[b].info.disposable);
    };
    return std::ranges::all_of(packets, is_sound) &&
           std::ranges::adjacent_find(packets, clash) == packets.end();
}

/// A decoder follows the codec's order whatever the timestamps say, so that holds where the two
/// differ among a few pictures. A wider difference means that the headers were misread.
PacketNumbers mended(PacketNumbers by_stamp, const PacketNumbers& by_codec, Records records) {
    constexpr std::size_t most_pictures = 17;  // The longest run of B pictures, and its anchor.
    std::vector<bool> in_one_only(records.size());
    int unmatched = 0;
    for (std::size_t first = 0, end = 1; end <= by_stamp.size(); ++end) {
        for (const std::int32_t packet : {by_stamp[end - 1], by_codec[end - 1]}) {
            in_one_only[packet].flip();
            unmatched += in_one_only[packet] ? 1 : -1;
        }
        if (unmatched > 0) continue;
        const auto same_pictures = std::span(by_codec).first(end).subspan(first);
        if (same_pictures.size() <= most_pictures && is_surely_in_order(same_pictures, records)) {
            std::ranges::copy(same_pictures, &by_stamp[first]);
        }
        first = end;
    }
    return by_stamp;
}

/// The packets that give pictures, in display order, each with its timestamp if it has one.
struct DisplayOrder {
    PacketNumbers packets;
    std::vector<std::int64_t> stamps;
};

DisplayOrder display_order(Records records, std::size_t start) {
    PacketNumbers pictures;
    for (std::size_t packet = start; packet < records.size(); ++packet) {
        if (records[packet].picture) pictures.push_back(static_cast<std::int32_t>(packet));
    }
    const auto all_have = [&](std::int64_t PacketRecord::* stamp) {
        return std::ranges::all_of(pictures, [&](int i) { return records[i].*stamp != no_stamp; });
    };
    const auto stamps_of = [&](const PacketNumbers& packets, std::int64_t PacketRecord::* stamp) {
        std::vector<std::int64_t> stamps;
        stamps.reserve(packets.size());
        for (const int packet : packets) stamps.push_back(records[packet].*stamp);
        return stamps;
    };

    const auto shown = sorted_between_jumps(pictures, records, [](auto& r) { return r.order; });
    const bool all_have_pts = all_have(&PacketRecord::pts);
    if (all_have_pts) {
        const auto stamped = sorted_between_jumps(pictures, records, [](auto& r) { return r.pts; });
        if (stamped != pictures) {
            return {mended(stamped, shown, records), stamps_of(stamped, &PacketRecord::pts)};
        }
    }
    // Timestamps that only count packets go, in their order, to the frames in theirs.
    if (all_have_pts) return {shown, stamps_of(pictures, &PacketRecord::pts)};
    if (all_have(&PacketRecord::dts)) return {shown, stamps_of(pictures, &PacketRecord::dts)};
    return {shown, stamps_of(shown, &PacketRecord::pts)};
}

/// The median step between neighbouring timestamps, if half of them have one.
std::optional<std::int64_t> usual_step(std::span<const std::int64_t> stamps) {
    std::vector<std::int64_t> steps;
    for (std::size_t i = 1; i < stamps.size(); ++i) {
        if (stamps[i - 1] != no_stamp && stamps[i] > stamps[i - 1]) {
            steps.push_back(stamps[i] - stamps[i - 1]);
        }
    }
    if (steps.empty() || steps.size() * 2 < stamps.size() - 1) return std::nullopt;
    const auto middle = steps.begin() + (std::ssize(steps) / 2);
    std::ranges::nth_element(steps, middle);
    return *middle;
}

/// Rising ticks from zero. A missing stamp, or one that jumps back, lies one `step` on.
std::vector<std::int64_t> run_on(std::span<const std::int64_t> stamps, std::int64_t step) {
    std::vector<std::int64_t> ticks;
    ticks.reserve(stamps.size() + 1);
    std::int64_t shift = no_stamp;
    for (const std::int64_t stamp : stamps) {
        const std::int64_t last = ticks.empty() ? -step : ticks.back();
        std::int64_t now = last + step;
        if (stamp != no_stamp) {
            // A small step back is jitter: the clock stays as it is, so that no drift adds up.
            const bool jumped = shift == no_stamp || stamp + shift < last - (2 * step) ||
                                stamp + shift > largest_stamp;
            if (jumped) shift = now - stamp;
            now = std::max(stamp + shift, last + 1);
        }
        ticks.push_back(now);
    }
    return ticks;
}

int reorder_depth(const PacketNumbers& shown) {
    std::ptrdiff_t depth = 0;
    for (std::ptrdiff_t rank = 0; rank < std::ssize(shown); ++rank) {
        const auto later = std::span(shown).subspan(rank + 1);
        const auto near = later.first(std::min(later.size(), reorder_reach / 2));
        depth =
            std::max(depth, std::ranges::count_if(near, [&](int p) { return p < shown[rank]; }));
    }
    return static_cast<int>(depth);
}

/// Numbers the frames and makes the GOPs. Returns the frames' timestamps.
std::vector<std::int64_t> number_frames(Records records, std::size_t start,
                                        const DisplayOrder& order, VideoIndex& index) {
    // For each packet, the last key at or before it.
    PacketNumbers key_before(records.size(), static_cast<std::int32_t>(start));
    for (std::size_t packet = start + 1; packet < records.size(); ++packet) {
        key_before[packet] =
            records[packet].key ? static_cast<std::int32_t>(packet) : key_before[packet - 1];
    }

    std::vector<std::int64_t> stamps;
    std::int32_t key = -1;
    for (std::size_t rank = 0; rank < order.packets.size(); ++rank) {
        const std::int32_t packet = order.packets[rank];
        // Pictures that show before their open key need the GOP before, which the first lacks.
        const std::int32_t own_key = key_before[packet];
        if (packet == own_key || records[own_key].closed || !records[own_key].picture) {
            key = std::max(key, own_key);
        }
        if (key < 0 || packet < key || records[packet].discarded) continue;

        const auto frame = static_cast<std::int32_t>(index.frame_packet.size());
        if (index.gops.empty() || index.gops.back().packet != key) {
            const PacketRecord& record = records[key];
            index.gops.push_back({key,
                                  {frame, frame},
                                  record.offset,
                                  record.stamp(),
                                  record.closed,
                                  index.gops.empty()});
        }
        index.gops.back().frames.end = frame + 1;
        index.packets[packet].frame = frame;
        index.frame_packet.push_back(packet);
        const std::int64_t stamp = order.stamps[rank];
        stamps.push_back(stamp > -largest_stamp && stamp < largest_stamp ? stamp : no_stamp);
    }
    return stamps;
}

/// A pause in the timestamps is lost video only where the container showed damage.
void find_gaps(Records records, std::int64_t step, VideoIndex& index) {
    constexpr std::int32_t reach = 4;  // Reordering moves the pause by a few packets.
    for (std::int64_t frame = 1; frame < index.frame_count(); ++frame) {
        const std::int64_t expected = index.frame_ticks[frame - 1] + step;
        if (index.frame_ticks[frame] <= expected + (step / 2)) continue;
        const auto [low, high] =
            std::minmax(index.frame_packet[frame - 1], index.frame_packet[frame]);
        const auto near = records.first(std::min<std::size_t>(high + reach, records.size()))
                              .subspan(std::max(low - reach, 0));
        if (std::ranges::any_of(near, [](auto& r) { return r.after_gap || r.info.suspect; })) {
            index.lost.push_back({{expected, index.base}, index.time(frame)});
            index.packets[index.frame_packet[frame]].broken |=
                !records[index.frame_packet[frame]].key;
        }
    }
}

}  // namespace

std::optional<VideoIndex> build_timeline(Records records, TimeBase base,
                                         std::int64_t nominal_step) {
    VideoIndex index{.base = base};
    index.packets.reserve(records.size());
    for (const PacketRecord& record : records) index.packets.push_back(record.info);

    const std::size_t start = first_start(records);
    const DisplayOrder order = display_order(records, start);
    auto stamps = number_frames(records, start, order, index);
    if (stamps.empty()) return std::nullopt;
    index.start_stamp = stamps.front() == no_stamp ? 0 : stamps.front();
    index.reorder_depth = reorder_depth(order.packets);

    if (std::ranges::min(stamps) == std::ranges::max(stamps)) std::ranges::fill(stamps, no_stamp);
    const std::int64_t step = usual_step(stamps).value_or(nominal_step);
    index.frame_ticks = run_on(stamps, step);

    // The last frame's stated length often comes from a wrong rate in the header.
    const std::int64_t stated = records[index.frame_packet.back()].duration;
    index.frame_ticks.push_back(index.frame_ticks.back() + (stated * 2 >= step ? stated : step));
    find_gaps(records, step, index);
    return index;
}

}  // namespace keyreel::media
