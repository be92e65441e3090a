#include "methods/take_splitter.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "methods/size_evidence.hpp"
#include "segment/shot_detector.hpp"
#include "segment/shot_measures.hpp"
#include "segment/shot_pattern.hpp"

namespace keyreel::methods {
namespace {

using select::View;

// More is released once either is reached. Pictures at hand are what takes the memory.
constexpr std::size_t most_views = 1200;
constexpr std::size_t most_at_hand = 14;

/// A transition is not known for one until this long after its start.
constexpr double undecided_seconds = 3;

/// Whether `view` shows what `strong` does, but faded or out of focus.
bool is_weak_copy(const View& view, const View& strong) {
    constexpr float weak_share = 0.65F;
    constexpr float same_layout = 0.92F;
    constexpr float same_colours = 0.35F;
    const float fine = view.sharpness / strong.sharpness;
    if (fine >= weak_share) return false;
    if (segment::layout_likeness(view.thumbnail, strong.thumbnail) > same_layout) return true;
    if (view.appearance.distance(strong.appearance) > same_colours) return false;
    // The camera may have moved. Blur takes far more from fine detail than from coarse, whereas
    // an emptier picture has less of both.
    const float coarse = std::sqrt(segment::detail_energy(view.thumbnail, {}) /
                                   segment::detail_energy(strong.thumbnail, {}));
    return coarse < 1 && fine < 0.7F * coarse;
}

/// Over a third of a second before or after each view, whichever is calmer: next to a cut one
/// side is at rest, and in a dissolve neither is.
void measure_drift(std::span<View> take) {
    constexpr double reach = 0.35;
    for (std::size_t i = 0, from = 0, to = 0; i < take.size(); ++i) {
        View& view = take[i];
        while (view.start - take[from].start > reach) ++from;
        while (to + 1 < take.size() && take[to + 1].start - view.start <= reach) ++to;
        const float before = view.appearance.distance(take[from].appearance);
        const float after = view.appearance.distance(take[to].appearance);
        const bool has_both = from < i && (to > i || view.precedes_gap());
        view.drift = (has_both ? std::min(before, after) : std::max(before, after)) /
                     static_cast<float>(reach);
    }
}

}  // namespace

TakeSplitter::TakeSplitter(const VideoIndex& index,
                           std::function<void(const select::Take&)> on_take)
    : index_(index), on_take_(std::move(on_take)) {}

void TakeSplitter::push(Look&& look) {
    extend_last_to(look.view.frame);
    views_.push_back(look.view);
    views_.back().flawed = look.view.appearance.is_blank();
    if (look.picture) pictures_.emplace(look.view.frame, std::move(*look.picture));
    if (views_.size() >= most_views ||
        (pictures_.size() >= most_at_hand && !drop_spare_picture())) {
        release(false);
    }
}

const media::Frame* TakeSplitter::picture(std::int64_t frame) const {
    const auto found = pictures_.find(frame);
    return found == pictures_.end() ? nullptr : &found->second;
}

/// Lets go of the softer of the two pictures that are most alike, if they are alike. A still
/// scene is then judged in longer takes, which tell its background better.
bool TakeSplitter::drop_spare_picture() {
    float least_change = 0.03F;
    View* spare = nullptr;
    View* previous = nullptr;
    for (View& view : views_) {
        if (!view.at_hand) continue;
        if (previous != nullptr) {
            const float change = changed_share(previous->thumbnail, view.thumbnail);
            if (change < least_change)
                spare = view.worth * view.sharpness < previous->worth * previous->sharpness
                            ? &view
                            : previous;
            least_change = std::min(least_change, change);
        }
        previous = &view;
    }
    if (spare == nullptr) return false;
    spare->at_hand = false;
    pictures_.erase(spare->frame);
    return true;
}

void TakeSplitter::finish(std::int64_t end_frame) {
    extend_last_to(end_frame);
    if (!views_.empty()) release(true);
}

void TakeSplitter::extend_last_to(std::int64_t end_frame) {
    if (views_.empty()) return;
    View& last = views_.back();
    last.frames = end_frame - last.frame;
    last.seconds = index_.seconds(end_frame) - last.start;
}

/// Also marks the views that lie within a fade or dissolve.
std::vector<bool> TakeSplitter::find_shot_starts() {
    std::vector<bool> starts(views_.size());
    const auto first_from = [&](std::int64_t frame) {
        return std::ranges::lower_bound(views_, frame, {}, &View::frame);
    };
    segment::ShotDetector detector;
    for (std::size_t i = 0; i < views_.size(); ++i) {
        detector.push(views_[i].frame, views_[i].start, views_[i].thumbnail);
        const bool is_last = i + 1 == views_.size();
        if (!is_last && !views_[i].precedes_gap()) continue;

        for (const segment::Boundary& boundary : detector.finish()) {
            starts[first_from(boundary.frame) - views_.begin()] = true;
        }
        for (const FrameRange blend : detector.blends()) {
            const std::int64_t margin =
                std::min<std::int64_t>(blend.size() / 6, 8);  // Its faint ends are hard to place.
            std::for_each(first_from(blend.first - margin), first_from(blend.end + margin),
                          [](View& view) { view.flawed = true; });
        }
        if (!is_last) starts[i + 1] = is_cut_across_gap(views_[i], views_[i + 1]);
    }
    starts.front() = begins_shot_;
    return starts;
}

/// A moving camera changes the pattern within a second, but seldom the colours as well. An
/// encoder that broke off a GOP there has seen the frames between.
bool TakeSplitter::is_cut_across_gap(const View& before, const View& after) const {
    const bool encoder_saw_cut = starts_at_scene_change(index_, after.frame);
    const float distance = before.appearance.distance(after.appearance);
    return distance > (encoder_saw_cut ? 0.1F : 0.45F) &&
           segment::pattern_mismatch(before.thumbnail, after.thumbnail) >
               segment::different_scenes * (encoder_saw_cut ? 0.6F : 1);
}

void TakeSplitter::mark_weak_copies() {
    for (const View& strong : views_) {
        if (!strong.at_hand || strong.flawed) continue;
        for (View& view : views_) view.flawed = view.flawed || is_weak_copy(view, strong);
    }
}

void TakeSplitter::release(bool all) {
    const std::vector<bool> starts = find_shot_starts();
    mark_weak_copies();

    // Release whole shots if that frees enough. A longer take is parted.
    std::size_t end = views_.size();
    if (!all) {
        const double decided = views_.back().start - undecided_seconds;
        const std::size_t least = views_.size() / 3;
        end = std::max<std::size_t>(
            std::ranges::lower_bound(views_, decided, {}, &View::start) - views_.begin(), least);
        for (std::size_t at = end; at >= least; --at) {
            if (!starts[at]) continue;
            end = at;
            break;
        }
    }
    for (std::size_t first = 0, next = 1; next <= end; ++next) {
        const bool ends_shot = next == views_.size() || starts[next];
        if (!ends_shot && next < end) continue;
        const auto take = std::span(views_).first(next).subspan(first);
        measure_drift(take);
        on_take_({take, starts[first], ends_shot});
        first = next;
    }
    begins_shot_ = end == views_.size() || starts[end];
    pictures_.erase(pictures_.begin(), pictures_.upper_bound(views_[end - 1].frame));
    views_.erase(views_.begin(), views_.begin() + static_cast<std::ptrdiff_t>(end));
}

}  // namespace keyreel::methods
