#include "select/content_picker.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <ranges>
#include <utility>

namespace keyreel::select {
namespace {

/// How far back a repeat is recognised.
constexpr std::size_t remembered_keys = 256;

/// In a shot shorter than this, one key frame tells of all the acting.
constexpr double brief_shot = 10;

/// A still scene has a new state when this share of it has changed and then rests this long, or
/// when twice as much rests half as long.
constexpr float new_state_share = 0.04F;
constexpr double resting_seconds = 1.8;

/// What another key frame in a shot must save: fourth powers of the distance in appearance, times
/// seconds. It is half a second of an unlike scene, or eight of a view that has plainly changed.
constexpr double cost_of_key = 0.4;

/// 1 for a picture at rest, falling towards 0 in a swing of the camera or an unnoticed dissolve.
float steadiness(const View& view) { return 1 / (1 + (view.drift * view.drift)); }

std::vector<const View*> clear_among(std::span<const View> views) {
    std::vector<const View*> clear;
    for (const View& view : views) {
        if (!view.flawed) clear.push_back(&view);
    }
    return clear;
}

/// The views that may be picked: those at hand, unless all of those are flawed.
std::vector<const View*> candidates_among(std::span<const View> views) {
    std::vector<const View*> usable = clear_among(views);
    if (std::ranges::any_of(usable, &View::at_hand)) {
        std::erase_if(usable, [](const View* view) { return !view->at_hand; });
    }
    return usable;
}

/// How badly `key` stands in for each of `views`, for as long as that lasts.
std::vector<double> misfits(const View& key, std::span<const View> views) {
    // Noise and small motion reach this distance, and must not add up over a long take.
    constexpr double tolerated = 0.18;
    std::vector<double> result;
    result.reserve(views.size());
    for (const View& view : views) {
        const double distance = view.flawed ? 0 : key.appearance.distance(view.appearance);
        result.push_back(distance > tolerated
                             ? (distance * distance) * (distance * distance) * view.seconds
                             : 0);
    }
    return result;
}

/// The candidate that is most like the rest of `views`, with a lead for sharpness and a small one
/// for being at hand.
const View* most_typical(std::span<const View> views, std::span<const View* const> candidates) {
    if (candidates.empty()) return nullptr;
    constexpr std::size_t most_compared = 32;
    const std::size_t stride = 1 + (views.size() / most_compared);
    const auto cost = [&](const View* candidate) {
        double sum = 0;
        double seconds = 0;
        for (std::size_t i = 0; i < views.size(); i += stride) {
            const float distance =
                views[i].flawed ? 0 : candidate->appearance.distance(views[i].appearance);
            sum += distance * views[i].seconds;
            seconds += views[i].seconds;
        }
        return (sum / seconds) - (0.3 * std::log(candidate->sharpness * steadiness(*candidate))) +
               (candidate->at_hand ? 0 : 0.05);
    };
    return std::ranges::min(candidates, {}, cost);
}

/// How long the picture stays as it is in `state`, one of `views`; counted up to `resting_seconds`.
double seconds_at_rest(std::span<const View> views, const View& state) {
    // A lone view that stands for many frames may only be the last that was looked at.
    double seconds = std::min(state.seconds, 2 * state.seconds / static_cast<double>(state.frames));
    const auto add_while_alike = [&](auto&& others) {
        for (const View& other : others) {
            if (seconds >= resting_seconds ||
                changed_share(state.thumbnail, other.thumbnail) > new_state_share / 5)
                break;
            seconds += other.seconds;
        }
    };
    const std::size_t at = &state - views.data();
    add_while_alike(views.subspan(at + 1));
    add_while_alike(views.first(at) | std::views::reverse);
    return seconds;
}

/// Whether the passage is an arrival or a departure. The states to either side then tell of it.
bool changes_scene(std::span<const View> views, Passage passage) {
    constexpr double margin = 0.3;
    const auto before =
        std::ranges::upper_bound(views, views[passage.first].start - margin, {}, &View::start);
    const auto after =
        std::ranges::lower_bound(views, views[passage.end - 1].start + margin, {}, &View::start);
    return before != views.begin() && after != views.end() &&
           changed_share((before - 1)->thumbnail, after->thumbnail) > new_state_share &&
           seconds_at_rest(views, *(before - 1)) >= resting_seconds / 2 &&
           seconds_at_rest(views, *after) >= resting_seconds / 2;
}

/// The view that shows most of what passes, and shows it well. Null if that would take decoding
/// and is not worth it.
const View* best_view_of(Passage passage, std::span<const View> views, const StillScene& scene) {
    // A view at hand serves if it shows a fair part of what the best one does.
    const auto merit = [&](std::size_t i) {
        return scene.passing[i] * views[i].sharpness * steadiness(views[i]) *
               (views[i].at_hand ? 4.F : 1.F);
    };
    const std::size_t at =
        std::ranges::max(std::views::iota(passage.first, passage.end), {}, merit);
    const View& best = views[at];
    if (best.at_hand) return &best;
    const auto stand_in = std::ranges::find_if(views, [&](const View& view) {
        return view.at_hand && !view.flawed &&
               changed_share(view.thumbnail, best.thumbnail) < scene.passing[at] / 2;
    });
    if (stand_in != views.end()) return &*stand_in;

    const bool is_quiet_around = scene.rests && passage.first > 0 && passage.end < views.size() &&
                                 changed_share(views[passage.first - 1].thumbnail,
                                               views[passage.end].thumbnail) < new_state_share / 4;
    return is_quiet_around ? &best : nullptr;
}

}  // namespace

std::vector<std::int64_t> ContentPicker::add(const Take& take) {
    if (take.begins_shot) {
        ++shot_;
        home_.reset();
        passage_goes_on_ = false;
    }
    const std::size_t known = picks_.size();
    if (take.is_flash()) return {};

    const auto scene = watch_still_scene(take.views, home_);
    if (scene && scene->home) home_ = scene->home;
    const bool is_brief = take.begins_shot && take.ends_shot && seconds_of(take.views) < brief_shot;
    if (scene && (scene->rests || !is_brief)) pick_passages(take.views, *scene);
    if (keys_of_shot().empty()) pick_shot(take.views, candidates_among(take.views));
    pick_resting_states(take.views);
    pick_changes(take.views);
    credit_keys(take.views);

    std::vector<std::int64_t> frames;
    for (const Pick& added : std::span(picks_).subspan(known)) frames.push_back(added.frame);
    forget_old_keys();
    return frames;
}

std::optional<std::int64_t> ContentPicker::add_as_one(std::span<const View> views) {
    ++shot_;
    const std::size_t known = picks_.size();
    // Those at hand may all be of a shot that the views only graze.
    pick_shot(views, clear_among(views));
    credit_keys(views);
    forget_old_keys();
    return picks_.size() > known ? std::optional(picks_.back().frame) : std::nullopt;
}

void ContentPicker::forget_old_keys() {
    while (keys_.size() > remembered_keys) keys_.pop_front();
}

void ContentPicker::pick(const View& view) {
    keys_.push_back({view, picks_.size(), shot_});
    picks_.push_back({.frame = view.frame});
}

void ContentPicker::pick_passages(std::span<const View> views, const StillScene& scene) {
    // Passing things are not counted at a take's very ends.
    constexpr double edge_seconds = 0.7;
    const bool went_on = std::exchange(passage_goes_on_, false);
    for (const Passage passage : scene.passages) {
        passage_goes_on_ = seconds_of(views.subspan(passage.end - 1)) < edge_seconds;
        if (went_on && views[passage.first].start - views.front().start < edge_seconds) continue;

        const View* best =
            changes_scene(views, passage) ? nullptr : best_view_of(passage, views, scene);
        if (best == nullptr) continue;
        if (Key* twin = find_twin(*best, least_object_share / 2)) {
            twin->shot = shot_;
        } else {
            pick(*best);
        }
    }
}

void ContentPicker::pick_shot(std::span<const View> views,
                              std::span<const View* const> candidates) {
    const View* typical = most_typical(views, candidates);
    if (typical == nullptr) return;

    // It repeats an earlier shot if it is no further from that one's key than from itself.
    constexpr float least_limit = 0.01F;
    constexpr float most_limit = 0.15F;
    const View& far_end =
        typical - views.data() < std::ssize(views) / 2 ? views.back() : views.front();
    const float own_change =
        far_end.flawed ? 0 : changed_share(typical->thumbnail, far_end.thumbnail);
    const float limit = std::clamp(own_change / 2, least_limit, most_limit);
    Key* twin = find_twin(*typical, limit);
    // A repeat that moves shows the key's picture at some other time.
    constexpr float same_scene = 0.3F;
    for (Key& key : keys_) {
        if (twin != nullptr || key.view.appearance.distance(typical->appearance) > same_scene)
            continue;
        const auto shows_key = [&](const View& view) {
            return changed_share(view.thumbnail, key.view.thumbnail) < limit / 2;
        };
        if (std::ranges::any_of(views, shows_key)) twin = &key;
    }
    if (twin != nullptr) {
        twin->shot = shot_;
    } else {
        pick(*typical);
    }
}

void ContentPicker::pick_resting_states(std::span<const View> views) {
    for (const View* state : candidates_among(views)) {
        if (!state->at_hand) return;
        const double seconds = seconds_at_rest(views, *state);
        const float least_change = new_state_share * (seconds < resting_seconds ? 2.F : 1.F);
        if (seconds < resting_seconds / 2 || find_twin(*state, least_change) != nullptr) continue;
        const auto scrolls_to_state = [&](const Key* key) {
            return changed_share_beyond_scrolling(key->view.thumbnail, state->thumbnail) <
                   new_state_share;
        };
        if (std::ranges::none_of(keys_of_shot(), scrolls_to_state)) pick(*state);
    }
}

void ContentPicker::pick_changes(std::span<const View> views) {
    std::vector<double> present(views.size(), std::numeric_limits<double>::infinity());
    const auto serve = [&](const std::vector<double>& offer) {
        std::ranges::transform(present, offer, present.begin(), std::ranges::min);
    };
    const auto keys = keys_of_shot();
    if (keys.empty()) return;
    for (const Key* key : keys) serve(misfits(key->view, views));
    if (std::reduce(present.begin(), present.end()) < cost_of_key) return;

    std::vector<std::pair<const View*, std::vector<double>>> offers;
    constexpr std::size_t most_not_at_hand = 24;
    for (std::size_t i = 0; i < views.size(); ++i) {
        const bool is_tried = views[i].at_hand || i % (1 + (views.size() / most_not_at_hand)) == 0;
        if (is_tried && !views[i].flawed) offers.emplace_back(&views[i], misfits(views[i], views));
    }
    const auto saving = [&](const auto& offer) {
        double sum = 0;
        for (std::size_t i = 0; i < views.size(); ++i)
            sum += std::max(present[i] - offer.second[i], 0.0);
        return sum * steadiness(*offer.first) * (offer.first->at_hand ? 1 : 0.4);
    };
    for (;;) {
        const auto best = std::ranges::max_element(offers, {}, saving);
        if (best == offers.end() || saving(*best) < cost_of_key) return;
        if (find_twin(*best->first, new_state_share) == nullptr) pick(*best->first);
        serve(best->second);
    }
}

void ContentPicker::credit_keys(std::span<const View> views) {
    const auto keys = keys_of_shot();
    if (keys.empty()) return;
    for (const View& view : views) {
        const Key* nearest = std::ranges::min(keys, {}, [&](const Key* key) {
            return key->view.appearance.distance(view.appearance);
        });
        picks_[nearest->pick].seconds += view.seconds;
    }
}

ContentPicker::Key* ContentPicker::find_twin(const View& view, float limit) {
    Key* twin = nullptr;
    for (Key& key : keys_) {
        const float share = changed_share(key.view.thumbnail, view.thumbnail);
        if (share < limit) {
            limit = share;
            twin = &key;
        }
    }
    return twin;
}

std::vector<const ContentPicker::Key*> ContentPicker::keys_of_shot() const {
    std::vector<const Key*> keys;
    for (const Key& key : keys_) {
        if (key.shot == shot_) keys.push_back(&key);
    }
    return keys;
}

std::vector<Pick> ContentPicker::finish() {
    std::ranges::sort(picks_, {}, &Pick::frame);
    return std::move(picks_);
}

}  // namespace keyreel::select
