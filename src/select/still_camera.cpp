#include "select/still_camera.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

namespace keyreel::select {
namespace {

constexpr std::size_t probe_count = 9;
using Probes = std::array<std::size_t, probe_count>;

/// The views on screen at evenly spaced times.
Probes evenly_timed(std::span<const View> views) {
    const double start = views.front().start;
    const double length = views.back().start + views.back().seconds - start;
    Probes probes{};
    for (std::size_t i = 0; i < probe_count; ++i) {
        const double time = start + (length * (static_cast<double>(i) + 0.5) / probe_count);
        probes[i] = std::ranges::upper_bound(views, time, {}, &View::start) - views.begin() - 1;
    }
    return probes;
}

/// The probes' median in each cell of one plane.
template <class Plane>
Plane median(std::span<const View> views, const Probes& probes, Plane Thumbnail::* plane) {
    std::array<Plane, probe_count> sorted;
    for (std::size_t i = 0; i < probe_count; ++i) {
        // An insertion sort of whole planes, which vectorises.
        sorted[i] = views[probes[i]].thumbnail.*plane;
        for (std::size_t j = i; j > 0; --j) {
            for (std::size_t cell = 0; cell < sorted[j].size(); ++cell) {
                const std::uint8_t a = sorted[j - 1][cell];
                const std::uint8_t b = sorted[j][cell];
                sorted[j - 1][cell] = a < b ? a : b;
                sorted[j][cell] = a < b ? b : a;
            }
        }
    }
    return sorted[probe_count / 2];
}

/// Clears each cell from its first mask on for as long as it is set. Run in both directions, this
/// leaves the changes that come and go again.
void clear_lasting(auto&& masks) {
    CellMask lasting = masks.front();
    for (CellMask& mask : masks) {
        for (std::size_t cell = 0; cell < lasting.size(); ++cell) {
            lasting[cell] &= mask[cell];
            mask[cell] ^= lasting[cell];
        }
    }
}

void clear_restless(std::vector<CellMask>& masks, const Probes& probes) {
    CellMask times_changed{};
    for (const std::size_t probe : probes) {
        for (std::size_t cell = 0; cell < times_changed.size(); ++cell) {
            times_changed[cell] += masks[probe][cell];
        }
    }
    for (CellMask& mask : masks) {
        for (std::size_t cell = 0; cell < mask.size(); ++cell) {
            mask[cell] &= times_changed[cell] <= probe_count / 2 ? 1 : 0;
        }
    }
}

/// The humps of `passing` that stand `threshold` above the lull before them. One ends where it
/// falls to a fraction of its peak and stays there; a brief pause doesn't part it.
std::vector<Passage> find_passages(std::span<const View> views, std::span<const float> passing,
                                   float threshold) {
    constexpr double longest_pause = 0.7;
    constexpr float ebb = 0.12F;
    std::vector<Passage> passages;
    float lull = 0;
    float peak = 0;  // Of the passage under way.
    for (std::size_t i = 0; i < views.size(); ++i) {
        if (peak == 0) {
            lull = std::min(lull, passing[i]);
            if (passing[i] < threshold + (3 * lull)) continue;
            passages.push_back({.first = i});
        }
        if (passing[i] > std::max(ebb * peak, threshold / 2)) {
            peak = std::max(peak, passing[i]);
            passages.back().end = i + 1;
        } else if (views[i].start + views[i].seconds - views[passages.back().end].start >=
                   longest_pause) {
            peak = 0;
            lull = passing[i];
        }
    }
    return passages;
}

/// The views that show a picture again, and on how many separate visits.
struct Visits {
    std::vector<std::size_t> views;
    int count = 0;
};

Visits find_visits(std::span<const View> views, const Thumbnail& picture) {
    constexpr float at_home = 0.01F;
    constexpr float away = 0.04F;
    constexpr std::size_t most_compared = 200;
    Visits visits;
    bool was_away = true;
    for (std::size_t i = 0; i < views.size(); i += 1 + (views.size() / most_compared)) {
        const float change = changed_share(picture, views[i].thumbnail);
        was_away |= change > away;
        if (change > at_home) continue;
        visits.views.push_back(i);
        visits.count += std::exchange(was_away, false) ? 1 : 0;
    }
    return visits;
}

/// People may stand in view for most of the time, but only the empty scene recurs exactly.
/// Returns views of it, spread over time.
std::optional<Probes> find_home(std::span<const View> views,
                                const std::optional<Thumbnail>& known) {
    Visits best = known ? find_visits(views, *known) : Visits{};
    if (best.count == 0) {
        for (const View& view : views) {
            if (!view.at_hand || view.flawed) continue;
            Visits visits = find_visits(views, view.thumbnail);
            if (visits.count > std::max(best.count, 1)) best = std::move(visits);
        }
    }
    if (best.count == 0) return std::nullopt;
    Probes probes{};
    for (std::size_t i = 0; i < probe_count; ++i) {
        probes[i] = best.views[((2 * i) + 1) * best.views.size() / (2 * probe_count)];
    }
    return probes;
}

}  // namespace

std::optional<StillScene> watch_still_scene(std::span<const View> views,
                                            const std::optional<Thumbnail>& known_home) {
    if (views.size() < 3) return std::nullopt;
    const auto home = find_home(views, known_home);
    const Probes probes = home ? *home : evenly_timed(views);
    const Thumbnail background{median(views, probes, &Thumbnail::luma),
                               median(views, probes, &Thumbnail::cb),
                               median(views, probes, &Thumbnail::cr)};

    // How much of the picture is astir even in the scene's calmer moments.
    std::array<float, probe_count> stir{};
    std::ranges::transform(probes, stir.begin(), [&](std::size_t probe) {
        return changed_share(background, views[probe].thumbnail);
    });
    std::ranges::sort(stir);
    const float calm = stir[probe_count / 4];
    constexpr float most_stir = 0.1F;
    if (calm > most_stir) return std::nullopt;

    std::vector<CellMask> masks;
    masks.reserve(views.size());
    for (const View& view : views) masks.push_back(changed_cells(background, view.thumbnail));
    clear_restless(masks, probes);

    constexpr float clock_share = 0.005F;
    StillScene scene{.rests = calm <= clock_share};
    if (home) {
        scene.home = background;
    } else {
        clear_lasting(masks);
        clear_lasting(masks | std::views::reverse);
    }
    Probes by_sharpness = probes;
    std::ranges::sort(by_sharpness, {}, [&](std::size_t probe) { return views[probe].sharpness; });
    const float usual_sharpness = views[by_sharpness[probe_count / 2]].sharpness;
    for (std::size_t i = 0; i < views.size(); ++i) {
        // At a low bit rate the whole picture goes soft after each key frame. A thing hides only
        // the detail behind it.
        const float share = share_of(masks[i]);
        const bool went_soft = views[i].sharpness < usual_sharpness * (0.93F - share);
        scene.passing.push_back(views[i].flawed || went_soft ? 0 : share);
    }
    // A speaker's gesture is no event. A burnt-in clock must not hide one, though.
    scene.passages =
        find_passages(views, scene.passing, std::max(least_object_share, 3 * (calm - clock_share)));
    return scene;
}

}  // namespace keyreel::select
