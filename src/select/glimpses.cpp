#include "select/glimpses.hpp"

#include <algorithm>
#include <cstdlib>

namespace keyreel::select {
namespace {

/// How far the changed cells lie from `home`, on average. A shadow's lie nearer than a thing's.
float contrast_with(const Thumbnail& home, const Thumbnail& picture) {
    const CellMask mask = changed_cells(home, picture);
    int levels = 0;
    int cells = 0;
    for (std::size_t cell = 0; cell < mask.size(); ++cell) {
        if (mask[cell] == 0) continue;
        const std::size_t coarse =
            (cell / Thumbnail::width / 2 * Thumbnail::chroma_width) + (cell % Thumbnail::width / 2);
        levels += std::abs(picture.luma[cell] - home.luma[cell]) +
                  std::abs(picture.cb[coarse] - home.cb[coarse]) +
                  std::abs(picture.cr[coarse] - home.cr[coarse]);
        ++cells;
    }
    return static_cast<float>(levels) / static_cast<float>(std::max(cells, 1));
}

}  // namespace

std::vector<bool> find_glimpses(std::span<const View> views, const StillScene& scene) {
    constexpr double reach_seconds = 3;
    std::vector<float> shown = scene.passing;
    for (std::size_t i = 0; i < views.size(); ++i) {
        if (scene.home) shown[i] *= contrast_with(*scene.home, views[i].thumbnail);
    }
    const auto first_from = [&](double time) -> std::size_t {
        return std::ranges::lower_bound(views, time, {}, &View::start) - views.begin();
    };
    std::vector<bool> glimpses(views.size());
    for (const Passage passage : scene.passages) {
        for (std::size_t fuller = passage.first; fuller < passage.end; ++fuller) {
            const std::size_t end = first_from(views[fuller].start + reach_seconds);
            for (std::size_t i = first_from(views[fuller].start - reach_seconds); i < end; ++i) {
                if (2 * shown[i] < shown[fuller]) glimpses[i] = true;
            }
        }
    }
    return glimpses;
}

std::vector<bool> find_vacant(std::span<const View> views,
                              const std::function<bool(const View&)>& in_motion) {
    constexpr float surely_a_thing = 0.01F;
    const bool shows_motion = std::ranges::any_of(
        views, [&](const View& view) { return !view.flawed && in_motion(view); });
    std::vector<bool> vacant(views.size(), shows_motion);
    for (auto end = views.begin(); shows_motion && end != views.end();) {
        const auto first = std::find_if(end, views.end(), in_motion);
        end = std::find_if_not(first, views.end(), in_motion);
        std::vector<float> shown;  // Against the nearest views before and after the motion.
        float most = 0;
        for (const View& view : std::span(first, end)) {
            float share = 1;
            if (first != views.begin()) share = changed_share(first[-1].thumbnail, view.thumbnail);
            if (end != views.end())
                share = std::min(share, changed_share(end->thumbnail, view.thumbnail));
            most = std::max(most, shown.emplace_back(share));
        }
        auto mark = vacant.begin() + (first - views.begin());
        for (const float share : shown) *mark++ = share < std::min(most / 4, surely_a_thing);
    }
    return vacant;
}

}  // namespace keyreel::select
