#include "select/row_picker.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <tuple>
#include <utility>

#include "select/glimpses.hpp"
#include "select/selector.hpp"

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

/// Up to `count`, and with a slight flaw only if the flawless are too few.
std::vector<Pick> pick_least_flawed(Selector selector, std::span<const Candidate> candidates,
                                    std::size_t count, const RunOptions& run) {
    const std::size_t best = std::ranges::count(candidates, flawless, &Candidate::flaw);
    return run_selector(selector, candidates, count, best >= count ? flawless : slight, run);
}

}  // namespace

RowPicker::RowPicker(std::size_t count) { pool_.expect_picks(count); }

void RowPicker::add(const Take& take, std::span<std::vector<float>> rows) {
    const std::optional<StillScene> scene = watch_still_scene(take.views, home_);
    if (scene && scene->home) home_ = scene->home;

    if (take.begins_shot) shots_.push_back({take.views.front().frame});
    std::size_t called_for = content_.add(take).size();
    // Cut out of its idle surroundings, a brief event can pass for a repeated shot.
    const bool is_event = scene && scene->home && !scene->passages.empty();
    if (is_event && shots_.back().picks + called_for == 0) called_for = 1;
    shots_.back().picks += called_for;
    content_picks_ += called_for;
    pool_.expect_picks(std::min<std::size_t>(content_picks_, max_keyframes));

    const std::vector<bool> glimpses =
        scene ? find_glimpses(take.views, *scene) : std::vector<bool>(take.views.size());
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
        const int flaw = candidates_[i].flaw;
        // A shot that only repeats another gets no pick, so its copy must not be the one to stay.
        const bool goes_unpicked = flaw == grave || shot_of(views[i]->frame).picks == 0;
        return std::tuple(goes_unpicked, flaw, -views[i]->sharpness, i);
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
    if (count) {
        std::vector<Pick> picks = pick_least_flawed(selector, candidates_, *count, run);
        if (std::ssize(picks) < *count) picks.clear();
        return picks;
    }
    if (content_picks_ > max_keyframes) return {};
    std::vector<Pick> picks;
    for (auto first = candidates_.begin(); first != candidates_.end();) {
        const ShotQuota& shot = shot_of(first->number);
        const auto end = std::find_if(first, candidates_.end(), [&](const Candidate& row) {
            return &shot_of(row.number) != &shot;
        });
        std::ranges::copy(pick_least_flawed(selector, {first, end}, shot.picks, run),
                          std::back_inserter(picks));
        first = end;
    }
    return picks;
}

const RowPicker::ShotQuota& RowPicker::shot_of(std::int64_t frame) const {
    return *std::prev(std::ranges::upper_bound(shots_, frame, {}, &ShotQuota::first_frame));
}

}  // namespace keyreel::select
