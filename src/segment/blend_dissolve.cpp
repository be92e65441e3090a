#include "segment/blend_dissolve.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <ranges>

#include "segment/blend_change.hpp"
#include "segment/cut_finder.hpp"
#include "segment/cut_flash.hpp"
#include "segment/shot_measures.hpp"
#include "segment/shot_pattern.hpp"

namespace keyreel::segment {
namespace {

/// Frames from the middle to each end of the spans that are tried.
constexpr std::array half_lengths{2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256};
constexpr double longest_dissolve = 4.5;  // Seconds.
constexpr float smallest_dissolve = 6;    // As a `difference` between its ends.
constexpr float clean_mix = 0.6F;         // A `Fit::quality` that motion does not reach.

/// The last frame before a dissolve, and the first after it.
struct Span {
    Position before;
    Position after;

    [[nodiscard]] Position steps() const { return after - before; }
    [[nodiscard]] Position middle() const { return before + (steps() / 2); }
    [[nodiscard]] auto each_step() const { return std::views::iota(before + 1, after + 1); }

    friend bool operator==(Span, Span) = default;
};

Position largest_step(const FrameWindow& window, Span span) {
    return std::ranges::max(span.each_step(), {}, [&](Position at) { return window[at].step; });
}

/// How far the middle frame is from the mix of the ends, against their difference: 0 for a
/// dissolve between still pictures, 0.5 for a cut, and more for fast motion. It is absent where
/// the three frames rule a dissolve out.
std::optional<float> mixing_error(const FrameWindow& window, Span span) {
    const Thumbnail& before = window[span.before].picture;
    const Thumbnail& after = window[span.after].picture;
    const float distance = difference(before, after);
    if (distance < smallest_dissolve) {
        return std::nullopt;
    }
    const Thumbnail& middle = window[span.middle()].picture;
    const float share = static_cast<float>(span.middle() - span.before) / span.steps();
    const float error = difference(middle, mix(before, after, share)) / distance;
    if (error > 0.55F || window[largest_step(window, span)].step > distance / 2) {
        return std::nullopt;
    }
    if (error > 1.4F * difference_from_either(middle, before, after) / distance) {
        return std::nullopt;  // The edge of something near sweeps across.
    }
    // With the same layout, it is light or focus that changed, unless the mix is beyond doubt.
    const bool same_layout = layout_likeness(before, after) > 0.8F || relit(before, after, 0.5F);
    if (same_layout && (error > 0.1F || window.mismatch(span.before, span.after) < 0.5F)) {
        return std::nullopt;
    }
    // A mix of unrelated pictures has half their detail. Motion blur in one of them can hide that,
    // and so can the grain of a dissolve that switches pixel by pixel.
    const Area area = inside_bars(before, after);
    const float grain = 2 + (distance * distance / 25);
    const float usual_detail = (detail_energy(before, area) + detail_energy(after, area)) / 2;
    if (detail_energy(middle, area) > (0.9F * usual_detail) + grain) {
        return std::nullopt;
    }
    return error;
}

/// Measures how much of the way between a span's ends a step goes without any motion.
class Progress {
public:
    Progress(const FrameWindow& window, const Thumbnail& before, const Thumbnail& after)
        : window_(window),
          area_(inside_bars(before, after)),
          direction_(Change::whole(before, after).centred(area_)),
          whole_(std::max(direction_.along(direction_), 1.0F)) {}

    [[nodiscard]] float of(Position step) const {
        return window_.change_in_place(step).along(direction_) / whole_;
    }

    /// Near 1 for a dissolve, and near 0 for motion.
    [[nodiscard]] float of(Span span) const {
        float total = 0;
        for (const Position step : span.each_step()) {
            total += of(step);
        }
        return total;
    }

    /// How much changes in place in any direction, against the whole way. Motion too fast to
    /// follow passes for progress, but it wanders by 1 and more.
    [[nodiscard]] float wandering(Span span) const {
        float sum = 0;
        for (const Position step : span.each_step()) {
            const Change change = window_.change_in_place(step).centred(area_);
            sum += change.along(change);
        }
        return std::sqrt(sum / whole_);
    }

private:
    const FrameWindow& window_;
    Area area_;
    Change direction_;
    float whole_;
};

/// The span around the same middle whose steps make at least half of this one's mean progress.
Span fitted(const FrameWindow& window, Span span, const Progress& progress, float total) {
    const float slowest = total / (2 * span.steps());
    const auto steps_towards = [&](int direction) {
        Position best = 0;
        float gain = 0;
        float best_gain = 0;
        Position step = span.middle() + std::max(direction, 0);
        for (Position count = 1; count <= span.steps() && window.has_step(step);
             ++count, step += direction) {
            gain += progress.of(step) - slowest;
            if (gain > best_gain) {
                best_gain = gain;
                best = count;
            }
        }
        return best;
    };
    return {span.middle() - steps_towards(-1), span.middle() + steps_towards(1)};
}

/// Whether progress all but stops for a fifth of the span, as between two separate dissolves.
bool stalls(const Progress& progress, Span span, float total) {
    const Position length = std::max<Position>(span.steps() / 5, 6);  // Outlasts repeated frames.
    const float least = 0.15F * total * length / span.steps();
    for (Position from = span.before + length; from + (2 * length) <= span.after;
         from += length / 2) {
        if (progress.of(Span{from, from + length}) < least) {
            return true;
        }
    }
    return false;
}

/// A span that behaves like a dissolve.
struct Fit {
    Span span;
    float quality;  ///< 1 for a dissolve between still pictures.
};

/// Moves the ends of a span until they fit the dissolve in it, if there is one.
std::optional<Fit> fit_dissolve(const FrameWindow& window, Span span) {
    constexpr int most_fittings = 2;
    for (int fittings = 0; span.steps() >= 3; ++fittings) {
        const std::optional<float> error = mixing_error(window, span);
        if (!error || window.seconds_between(span.before, span.after) > longest_dissolve) {
            break;
        }
        const Progress progress(window, window[span.before].picture, window[span.after].picture);
        const float total = progress.of(span);
        const float quality = total - *error;
        if (quality < 0.15F || total < 0.5F) {
            break;
        }
        const Span better = fittings < most_fittings ? fitted(window, span, progress, total) : span;
        if (better == span) {
            const Position steepest = largest_step(window, span);
            const bool steady = quality >= clean_mix || progress.wandering(span) <= quality + 0.55F;
            if (!steady || stalls(progress, span, total) || is_cut(window, steepest) ||
                in_flash(window, steepest)) {
                break;
            }
            return Fit{span, quality};
        }
        span = better;
    }
    return std::nullopt;
}

/// A clean mix may keep part of the picture, such as a banner. A doubtful one must replace it all.
bool changes_scene(const FrameWindow& window, const Fit& fit) {
    const float least = fit.quality >= clean_mix ? 0.25F : different_scenes;
    return window.mismatch(fit.span.before, fit.span.after) >= least;
}

}  // namespace

void DissolveFinder::examine(const FrameWindow& window, Position middle,
                             std::vector<Finding>& findings) {
    for (const int half : half_lengths) {
        const Span span{middle - half, middle + half};
        // Longer spans are tried less often, so that all lengths together cost a few tries a frame.
        if (middle % std::max(half / 2, 1) != 0 || !window.has(span.before) ||
            !window.has(span.after)) {
            continue;
        }
        if (latest_.explains.contains(window[span.before + 1].frame) &&
            latest_.explains.contains(window[span.after].frame)) {
            continue;
        }
        const std::optional<Fit> fit = fit_dissolve(window, span);
        if (!fit) {
            continue;
        }
        const Sample& before = window[fit->span.before];
        const Sample& after = window[fit->span.after];
        Finding finding = transition_over(Transition::dissolve,
                                          {window[fit->span.before + 1].frame, after.frame});
        finding.strength = difference(before.picture, after.picture) * fit->quality;
        if ((finding.strength > latest_.strength || !contradict(finding, latest_)) &&
            changes_scene(window, *fit)) {
            latest_ = finding;
            findings.push_back(finding);
        }
    }
}

}  // namespace keyreel::segment
