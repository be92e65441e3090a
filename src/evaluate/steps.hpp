#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// Labels and scores change seldom, so the protocols work on runs of frames and not on frames.

namespace keyreel::evaluate {

/// A value for each label frame, as runs. Neighbouring runs differ, and none is empty.
class Steps {
public:
    struct Run {
        std::int64_t end = 0;  ///< It begins where the run before it ends, or at 0.
        double value = 0;
    };

    Steps() = default;
    explicit Steps(std::span<const float> frames);

    /// Gives `value` to the frames before `end` that have none yet.
    void extend(std::int64_t end, double value) {
        if (end <= frames()) return;
        if (!runs_.empty() && runs_.back().value == value) {
            runs_.back().end = end;
        } else {
            runs_.push_back({end, value});
        }
    }

    [[nodiscard]] std::int64_t frames() const { return runs_.empty() ? 0 : runs_.back().end; }
    [[nodiscard]] std::span<const Run> runs() const { return runs_; }

    /// Over the frames.
    [[nodiscard]] double sum() const;

    /// The mean from each of the ascending `edges` to the next. They count frames, and may split
    /// one. Only what lies within the frames counts; a stretch with nothing there gets 0.
    [[nodiscard]] std::vector<double> means(std::span<const double> edges) const;

private:
    std::vector<Run> runs_;
};

/// Calls `visit(first, end, a's value, b's value)` for the stretches in which neither changes.
/// The two have as many frames.
template <class Visit>
void walk_together(const Steps& a, const Steps& b, Visit visit) {
    const Steps::Run* run_a = a.runs().data();
    const Steps::Run* run_b = b.runs().data();
    for (std::int64_t first = 0, frames = a.frames(); first < frames;) {
        const std::int64_t end = std::min(run_a->end, run_b->end);
        visit(first, end, run_a->value, run_b->value);
        if (run_a->end == end) ++run_a;
        if (run_b->end == end) ++run_b;
        first = end;
    }
}

/// `join(a's value, b's value)` for each frame.
template <class Join>
[[nodiscard]] Steps combine(const Steps& a, const Steps& b, Join join) {
    Steps joined;
    walk_together(a, b, [&](std::int64_t, std::int64_t end, double x, double y) {
        joined.extend(end, join(x, y));
    });
    return joined;
}

/// The sum for each frame. There is at least one term.
[[nodiscard]] Steps sum_of(std::span<const Steps> terms);

/// 1 where `steps` is over 0, else 0.
[[nodiscard]] Steps where_positive(const Steps& steps);

/// How a choice of frames, or of other things, meets the true one. A ratio of nothing is 0.
struct Overlap {
    double chosen = 0;
    double wanted = 0;
    double both = 0;

    [[nodiscard]] double precision() const { return both > 0 ? both / chosen : 0; }
    [[nodiscard]] double recall() const { return both > 0 ? both / wanted : 0; }
    [[nodiscard]] double f() const { return both > 0 ? 2 * both / (chosen + wanted) : 0; }
};

/// Both are 0 or 1 for each frame.
[[nodiscard]] Overlap overlap_of(const Steps& chosen, const Steps& wanted);

}  // namespace keyreel::evaluate
