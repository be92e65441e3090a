#include "select/row_picker.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "select/selector.hpp"
#include "select/still_camera.hpp"

namespace keyreel::select {
namespace {

/// A candidate's flaw.
enum Flaw : std::uint8_t {
    flawless,
    slight,  ///< A flash, or a mere glimpse of what passes. Picked only if others are scarce.
    grave,   ///< Blank, mixed, blurred or a repeat. Never picked.
};

/// The share of its time with which a view counts.
double say_of(const View& view, Flaw flaw) {
    if (view.appearance.is_blank()) return 0.001;
    return flaw == flawless ? 1 : 0.1;
}

}  // namespace

RowPicker::RowPicker(std::size_t count) { pool_.expect_picks(count); }

/// Before a still camera, the frame nearest to all others is the empty scene, and so are the first
/// and the last. This marks the views that show under half of what passes at about their time.
std::vector<bool> RowPicker::find_glimpses(std::span<const View> views) {
    constexpr double reach_seconds = 3;
    std::vector<bool> glimpses(views.size());
    const std::optional<StillScene> scene = watch_still_scene(views, home_);
    if (!scene) return glimpses;
    if (scene->home) home_ = scene->home;
    for (const Passage passage : scene->passages) {
        for (std::size_t fuller = passage.first; fuller < passage.end; ++fuller) {
            const auto first_from = [&](double offset) -> std::size_t {
                const double time = views[fuller].start + offset;
                return std::ranges::lower_bound(views, time, {}, &View::start) - views.begin();
            };
            for (auto i = first_from(-reach_seconds), end = first_from(reach_seconds); i < end;
                 ++i) {
                if (2 * scene->passing[i] < scene->passing[fuller]) glimpses[i] = true;
            }
        }
    }
    return glimpses;
}

void RowPicker::add(const Take& take, std::span<std::vector<float>> rows) {
    content_count_ =
        std::min<std::size_t>(content_count_ + content_.add(take).size(), max_keyframes);
    pool_.expect_picks(content_count_);
    const std::vector<bool> glimpses = find_glimpses(take.views);
    for (std::size_t i = 0; i < take.views.size(); ++i) {
        const View& view = take.views[i];
        Flaw flaw = glimpses[i] || take.is_flash() ? slight : flawless;
        if (view.flawed) flaw = grave;
        views_.emplace(view.frame, view);
        const double weight = view.seconds * say_of(view, flaw);
        if (const auto gone = pool_.add({view.frame, std::move(rows[i]), weight, flaw})) {
            views_.erase(*gone);
        }
    }
}

void RowPicker::finish() {
    candidates_ = pool_.finish();
    rule_out_repeats();
    views_.clear();
}

/// Of the candidates that show the same picture, only the best may be picked.
void RowPicker::rule_out_repeats() {
    std::vector<const View*> views;
    views.reserve(views_.size());
    for (const auto& [frame, view] : views_) views.push_back(&view);
    std::vector<std::size_t> by_merit(views.size());
    std::iota(by_merit.begin(), by_merit.end(), 0);
    std::ranges::sort(by_merit, {}, [&](std::size_t i) {
        return std::tuple(candidates_[i].flaw, -views[i]->sharpness, i);
    });
    std::vector<bool> settled(views.size());
    for (const std::size_t best : by_merit) {
        settled[best] = true;
        if (candidates_[best].flaw == grave) continue;
        const std::size_t end = std::min(best + most_compared_rows, views.size());
        for (std::size_t i = best - std::min(best, most_compared_rows); i < end; ++i) {
            if (settled[i] || !views[i]->repeats(*views[best])) continue;
            settled[i] = true;
            candidates_[i].flaw = grave;
        }
    }
}

std::vector<Pick> RowPicker::pick(Selector selector, std::optional<int> count,
                                  const RunOptions& run) const {
    const std::size_t best = std::ranges::count(candidates_, flawless, &Candidate::flaw);
    const std::size_t usable = best + std::ranges::count(candidates_, slight, &Candidate::flaw);
    const std::size_t wanted = count.value_or(std::min(content_count_, usable));
    if (wanted == 0 || wanted > usable) return {};
    return run_selector(selector, candidates_, wanted, best >= wanted ? flawless : slight, run);
}

}  // namespace keyreel::select
