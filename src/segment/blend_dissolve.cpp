#include "segment/blend_dissolve.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "segment/blend_change.hpp"
#include "segment/cut_finder.hpp"
#include "segment/shot_measures.hpp"
#include "segment/shot_pattern.hpp"

namespace keyreel::segment {
namespace {

/// Frames from the middle to each end of the spans that are tried.
constexpr std::array half_lengths{2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256};
constexpr double longest_dissolve = 4.5;  // Seconds.
constexpr float smallest_dissolve = 6;    // As a `difference` between its ends.

/// The last frame before a dissolve, and the first after it.
struct Span {
    Position before;
    Position after;

    [[nodiscard]] Position steps() const { return after - before; }
    [[nodiscard]] Position middle() const { return before + (steps() / 2); }

    friend bool operator==(Span, Span) = default;
};

/// How far the middle frame is from the even mix of the ends, against their difference: 0 for a
/// dissolve between still pictures, 0.5 for a cut, and more for fast motion. It is absent where
/// the three frames rule a dissolve out.
std::optional<float> mixing_error(const FrameWindow& window, Span span) {
    const Thumbnail& before = window[span.before].picture;
    const Thumbnail& after = window[span.after].picture;
    const float distance = difference(before, after);
    if (distance < smallest_dissolve) {
        return std::nullopt;
    }
    const Thumbnail middle =
        halfway(window[span.middle()].picture, window[span.after - (span.steps() / 2)].picture);
    const float error = difference(middle, halfway(before, after)) / distance;
    if (error > 0.55F) {
        return std::nullopt;
    }
    const Area area = inside_bars(before, after);
    if (layout_likeness(before, after, area) > 0.8F) {
        return std::nullopt;  // Light or focus changed, or little of the picture did.
    }
    // A mix of unrelated pictures has half their detail; motion blur in one of them hides that.
    constexpr float noise = 2;
    const float usual_detail = (detail_energy(before, area) + detail_energy(after, area)) / 2;
    if (detail_energy(window[span.middle()].picture, area) > (0.9F * usual_detail) + noise) {
        return std::nullopt;
    }
    return error;
}

/// Measures how much of the way between a span's ends a step goes without any motion.
class Progress {
public:
    Progress(const FrameWindow& window, Span span)
        : Progress(window, Change::whole(window[span.before].picture, window[span.after].picture)) {
    }

    [[nodiscard]] float of(Position step) const {
        return window_.change_in_place(step).along(direction_) / whole_;
    }

private:
    Progress(const FrameWindow& window, const Change& change)
        : window_(window),
          direction_(change.centred()),
          whole_(std::max(change.along(direction_), 1.0F)) {}

    const FrameWindow& window_;
    Change direction_;
    float whole_;
};

/// The progress of a span's steps.
struct Pace {
    float total = 0;    ///< Near 1 for a dissolve, and near 0 for motion.
    float largest = 0;  ///< A cut does half or all of the way at once.
    Position largest_at = 0;
};

Pace pace_of(const Progress& progress, Span span) {
    Pace pace;
    for (Position step = span.before + 1; step <= span.after; ++step) {
        const float share = progress.of(step);
        pace.total += share;
        if (share > pace.largest) {
            pace.largest = share;
            pace.largest_at = step;
        }
    }
    return pace;
}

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
        const Progress progress(window, span);
        const Pace pace = pace_of(progress, span);
        const float quality = pace.total - *error;
        if (quality < 0.15F || pace.total < 0.5F || pace.largest > 0.42F) {
            break;
        }
        const Span better =
            fittings < most_fittings ? fitted(window, span, progress, pace.total) : span;
        if (better == span) {
            return is_cut(window, pace.largest_at) ? std::nullopt
                                                   : std::optional(Fit{span, quality});
        }
        span = better;
    }
    return std::nullopt;
}

/// A clean mix may keep part of the picture, such as a banner. A doubtful one must replace it all.
bool changes_scene(const FrameWindow& window, const Fit& fit) {
    const float least = fit.quality >= 0.6F ? 0.25F : different_scenes;
    return pattern_mismatch(window[fit.span.before].picture, window[fit.span.after].picture) >=
           least;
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
        Finding finding = transition_between(Transition::dissolve, before.frame, after.frame);
        finding.strength = difference(before.picture, after.picture) * fit->quality;
        if ((finding.strength > latest_.strength || !contradict(finding, latest_)) &&
            changes_scene(window, *fit)) {
            latest_ = finding;
            findings.push_back(finding);
        }
    }
}

}  // namespace keyreel::segment
