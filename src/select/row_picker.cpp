#include "select/row_picker.hpp"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <numeric>
#include <tuple>
#include <utility>

#include "select/glimpses.hpp"
#include "select/selector.hpp"

namespace keyreel::select {
namespace {

/// A candidate's flaw.
enum Flaw : std::int8_t {
    best_of_motion = -1,  ///< Outlasts all merging.
    flawless,
    slight,  ///< A flash, or a mere glimpse of what passes.
    vacant,  ///< The scene with nothing in it.
    grave,   ///< Blank, mixed, blurred or a repeat. Never picked.
};

/// The share of its time with which a view counts.
double say_of(const View& view, int flaw) {
    if (view.appearance.is_blank()) return 0.001;
    return flaw <= flawless ? 1 : 0.1;
}

/// Up to `count`. A flaw is put up with only if there are too few with less.
std::vector<Pick> pick_least_flawed(Selector selector, std::span<const Candidate> candidates,
                                    std::size_t count, const RunOptions& run) {
    int worst = flawless;
    const auto will_do = [&](const Candidate& row) { return row.flaw <= worst; };
    while (worst < vacant && std::cmp_less(std::ranges::count_if(candidates, will_do), count)) {
        ++worst;
    }
    return run_selector(selector, candidates, count, worst, run);
}

}  // namespace

RowPicker::RowPicker(std::size_t count, std::vector<Motion> motions)
    : motions_(std::move(motions)) {
    pool_.expect_picks(std::max(count, motions_.size()));
}

void RowPicker::add(const Take& take, std::span<std::vector<float>> rows) {
    if (take.begins_shot) shots_.push_back({take.views.front().frame});
    const std::size_t called_for = content_.add(take).size();
    shots_.back().picks += called_for;
    content_picks_ += called_for;
    pool_.expect_picks(std::min<std::size_t>(content_picks_, max_keyframes));

    const std::vector<int> flaws = flaws_of(take);
    for (std::size_t i = 0; i < take.views.size(); ++i) {
        const View& view = take.views[i];
        views_.emplace(view.frame, view);
        const double weight = view.seconds * say_of(view, flaws[i]);
        if (const auto gone = pool_.add({view.frame, std::move(rows[i]), weight, flaws[i]})) {
            views_.erase(*gone);
        }
    }
}

std::vector<int> RowPicker::flaws_of(const Take& take) {
    const std::optional<StillScene> scene = watch_still_scene(take.views, home_);
    if (scene && scene->home) home_ = scene->home;
    const std::vector<bool> glimpses =
        scene ? find_glimpses(take.views, *scene) : std::vector<bool>(take.views.size());
    const std::vector<bool> empty =
        find_vacant(take.views, [&](const View& view) { return motion_at(view.frame) != nullptr; });

    const auto flaw_of = [&](std::size_t i) {
        const View& view = take.views[i];
        const Motion* motion = motion_at(view.frame);
        if (view.flawed) return grave;
        if (take.is_flash()) return slight;
        if (motion != nullptr && motion->best == view.frame) return best_of_motion;
        if (empty[i]) return vacant;
        if (!scene || !glimpses[i]) return flawless;
        return scene->passing[i] > 0 ? slight : vacant;
    };
    std::vector<int> flaws(take.views.size());
    for (std::size_t i = 0; i < flaws.size(); ++i) flaws[i] = flaw_of(i);
    return flaws;
}

void RowPicker::finish() {
    candidates_ = pool_.finish();
    rule_out_repeats();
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
    if (!count && content_picks_ > max_keyframes) return {};
    std::vector<Pick> picks =
        count ? pick_least_flawed(selector, candidates_, *count, run) : pick_by_shot(selector, run);
    show_each_motion(picks, count.has_value());
    if (std::ssize(picks) < count.value_or(0) || picks.size() > max_keyframes) picks.clear();
    return picks;
}

std::vector<Pick> RowPicker::pick_by_shot(Selector selector, const RunOptions& run) const {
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

/// The clear frame nearest to its best that repeats none of `picks`, if there is one.
std::optional<Pick> RowPicker::new_pick_in(const Motion& motion,
                                           std::span<const Pick> picks) const {
    std::vector<const View*> clear;
    double weight = 0;
    for (auto row =
             std::ranges::lower_bound(candidates_, motion.frames.first, {}, &Candidate::number);
         row != candidates_.end() && row->number < motion.frames.end; ++row) {
        weight += row->weight;
        if (const View& view = views_.at(row->number); !view.flawed) clear.push_back(&view);
    }
    std::ranges::stable_sort(clear, {},
                             [&](const View* view) { return std::abs(view->frame - motion.best); });
    for (const View* view : clear) {
        const auto is_twin = [&](const Pick& pick) { return view->repeats(views_.at(pick.frame)); };
        if (std::ranges::none_of(picks, is_twin)) return Pick{view->frame, weight};
    }
    return std::nullopt;
}

/// A selector goes by time and by how much of the picture changes, so it passes over what is brief
/// or small. Such motions get a pick here, the longer first. With `keep_count`, each takes the
/// place of the lightest that can be spared.
void RowPicker::show_each_motion(std::vector<Pick>& picks, bool keep_count) const {
    std::map<const Motion*, int> picks_in;
    for (const Pick& pick : picks) ++picks_in[motion_at(pick.frame)];
    std::vector<const Motion*> unshown;
    for (const Motion& motion : motions_) {
        if (!picks_in.contains(&motion)) unshown.push_back(&motion);
    }
    std::ranges::stable_sort(unshown, {}, [](const Motion* one) { return -one->frames.size(); });
    std::ranges::stable_sort(picks, {}, &Pick::seconds);

    const auto is_spare = [&](const Pick& pick) {
        const Motion* motion = motion_at(pick.frame);
        return motion == nullptr || picks_in[motion] > 1;
    };
    for (const Motion* motion : unshown) {
        const auto spare = keep_count ? std::ranges::find_if(picks, is_spare) : picks.end();
        if (keep_count && spare == picks.end()) break;
        const std::optional<Pick> pick = new_pick_in(*motion, picks);
        if (!pick) continue;
        if (keep_count) {
            --picks_in[motion_at(std::exchange(*spare, *pick).frame)];
        } else {
            picks.push_back(*pick);
        }
    }
    std::ranges::sort(picks, {}, &Pick::frame);
}

const Motion* RowPicker::motion_at(std::int64_t frame) const {
    const auto next = std::ranges::upper_bound(motions_, frame, {},
                                               [](const Motion& one) { return one.frames.end; });
    return next != motions_.end() && next->frames.contains(frame) ? &*next : nullptr;
}

const RowPicker::ShotQuota& RowPicker::shot_of(std::int64_t frame) const {
    return *std::prev(std::ranges::upper_bound(shots_, frame, {}, &ShotQuota::first_frame));
}

}  // namespace keyreel::select
