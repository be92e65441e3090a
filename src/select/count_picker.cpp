#include "select/count_picker.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "select/blocks.hpp"
#include "select/k_medoids.hpp"

namespace keyreel::select {
namespace {

/// The most views that are weighed against each other at once; the cost is quadratic in it.
constexpr std::size_t block_size = 1000;

/// Merges each view into a recent one that shows the same picture, if there is one.
void merge_repeats(std::vector<View>& views) {
    std::size_t kept = 0;
    for (const View& view : views) {
        const auto recent = std::span(views).first(kept).last(std::min(kept, block_size));
        const auto twin =
            std::ranges::find_if(recent, [&](const View& other) { return view.repeats(other); });
        if (twin == recent.end()) {
            views[kept++] = view;
        } else {
            twin->absorb(view);
        }
    }
    views.resize(kept);
    std::ranges::sort(views, {}, &View::frame);
}

/// How much each view counts. Time and frames have equal say: at a variable rate, the long pause
/// matters, and so does the burst of action.
std::vector<float> weights_of(std::span<const View> views) {
    double seconds = 0;
    double frames = 0;
    for (const View& view : views) {
        seconds += view.seconds;
        frames += static_cast<double>(view.frames);
    }
    std::vector<float> weights;
    for (const View& view : views) {
        const double share =
            view.worth * ((view.seconds / seconds) + (static_cast<double>(view.frames) / frames));
        weights.push_back(static_cast<float>(view.appearance.is_blank() ? share / 1000 : share));
    }
    return weights;
}

void pick_from(std::span<const View> views, std::size_t count, std::vector<Pick>& picks) {
    std::vector<const View*> candidates;
    for (const View& view : views) {
        if (!view.flawed) candidates.push_back(&view);
    }
    const std::vector<float> weights = weights_of(views);
    CostMatrix matrix{.candidates = candidates.size(), .points = views.size()};
    matrix.costs.reserve(matrix.candidates * matrix.points);
    for (const View* candidate : candidates) {
        for (std::size_t point = 0; point < views.size(); ++point) {
            // A softer stand-in is a little further away, so the sharper of like frames wins.
            // So is one that scores lower.
            const float softness =
                std::max(1 - (candidate->sharpness / views[point].sharpness), 0.0F);
            const float lower_worth = std::max(1 - (candidate->worth / views[point].worth), 0.0F);
            const float distance = candidate->appearance.distance(views[point].appearance);
            matrix.costs.push_back(weights[point] *
                                   (distance + (0.1F * softness) + (0.3F * lower_worth)));
        }
    }

    const auto chosen = k_medoids(matrix, count);
    const std::size_t first = picks.size();
    for (const std::size_t i : chosen) picks.push_back({.frame = candidates[i]->frame});
    for (std::size_t point = 0; point < views.size(); ++point) {
        const auto nearest =
            std::ranges::min_element(chosen, {}, [&](auto i) { return matrix.row(i)[point]; });
        picks[first + (nearest - chosen.begin())].seconds += views[point].seconds;
    }
}

}  // namespace

CountPicker::CountPicker(std::size_t count)
    : count_(count), capacity_(std::max(block_size, 2 * count)) {}

void CountPicker::add(const Take& take) {
    for (const View& view : take.views) {
        const bool continues =
            !pool_.empty() && (view.appearance.is_blank() && pool_.back().appearance.is_blank()
                                   ? view.appearance.distance(pool_.back().appearance) < 0.5F
                                   : same_picture(pool_.back().thumbnail, view.thumbnail));
        if (continues) {
            pool_.back().absorb(view);
        } else {
            pool_.push_back(view);
        }
        if (pool_.size() >= capacity_ * 3 / 2) merge_neighbours(capacity_);
    }
}

/// Merges the neighbours whose merging costs least, until `target` views are left.
void CountPicker::merge_neighbours(std::size_t target) {
    while (pool_.size() > target) {
        std::vector<std::pair<double, std::size_t>> pairs;
        for (std::size_t i = 1; i < pool_.size(); ++i) {
            const View& a = pool_[i - 1];
            const View& b = pool_[i];
            pairs.emplace_back(a.appearance.distance(b.appearance) *
                                   std::min(a.seconds * a.worth, b.seconds * b.worth),
                               i);
        }
        std::ranges::sort(pairs);
        pairs.resize(std::min(pool_.size() - target, pairs.size()));

        std::vector<bool> touched(pool_.size());
        for (const auto& [cost, i] : pairs) {
            if (touched[i - 1] || touched[i]) continue;
            touched[i - 1] = touched[i] = true;
            pool_[i - 1].absorb(pool_[i]);
            pool_[i].frames = 0;
        }
        std::erase_if(pool_, [](const View& view) { return view.frames == 0; });
    }
}

std::vector<Pick> CountPicker::finish() {
    merge_neighbours(capacity_);
    merge_repeats(pool_);
    if (std::ranges::all_of(pool_, &View::flawed)) {
        const bool all_blank =
            std::ranges::all_of(pool_, [](auto& v) { return v.appearance.is_blank(); });
        for (View& view : pool_) view.flawed = view.appearance.is_blank() && !all_blank;
    }

    // Each block of time gets picks in proportion to the different pictures that it holds.
    std::vector<Pick> picks;
    share_among_blocks<View>(
        pool_, block_size, count_, std::not_fn(&View::flawed),
        [&](std::span<const View> views, std::size_t due) { pick_from(views, due, picks); });
    return picks;
}

}  // namespace keyreel::select
