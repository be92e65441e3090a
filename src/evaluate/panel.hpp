#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "datasets/dataset.hpp"
#include "evaluate/steps.hpp"

namespace keyreel::evaluate {

/// A summary of key shots has at most this many frames in a hundred.
inline constexpr int summary_percent = 15;

/// Whether a row or a second is chosen, of which the share `covered` is. Half is enough.
[[nodiscard]] inline bool is_mostly(double covered) { return covered > 0.5 - 1e-9; }

/// What the people said of one video, in the forms that protocols and targets share.
struct Panel {
    /// `looks` may be null.
    Panel(const datasets::LabelledVideo& video, const FeatureTable* looks);

    datasets::LabelKind kind;
    double frame_seconds;
    std::int64_t frames;

    /// Each person's grades or choices. A key frame is a choice of half a second to either side.
    std::vector<Steps> labels;

    /// In frames, from 0 to `frames`. Empty if no segments are stored or can be found.
    std::vector<double> segment_edges;

    /// The segments were found, not stored, and each is longer than a summary may be.
    bool no_segment_fits = false;

    /// Each person's key shots: stored summaries, or else choices. Other labels have none without
    /// segments.
    std::vector<Steps> key_shots;

    /// The data set's own score for models to learn. It has no frames if there is none.
    Steps importance;

    [[nodiscard]] double seconds() const { return static_cast<double>(frames) * frame_seconds; }

    /// Each person's summary: `labels` for key frames, and else key shots.
    [[nodiscard]] std::span<const Steps> summaries() const;

    /// Gives each frame the value of the row that holds at its middle. The first row also holds
    /// before its time, and the last to the end. `values` has one for each of `times`.
    template <class Values>
    [[nodiscard]] Steps align(std::span<const double> times, const Values& values) const {
        Steps steps;
        for (std::size_t row = 0; row < times.size(); ++row) {
            steps.extend(row + 1 < times.size() ? edge_at(times[row + 1]) : frames, values[row]);
        }
        return steps;
    }

    /// 1 in the segments whose mean scores add up to the most within the budget, else 0.
    [[nodiscard]] Steps best_segments(const Steps& scores) const;

private:
    /// The most frames that a summary of key shots may have.
    [[nodiscard]] std::int64_t budget() const { return frames * summary_percent / 100; }

    /// The first frame whose middle is not before `time`, or `frames`.
    [[nodiscard]] std::int64_t edge_at(double time) const;

    [[nodiscard]] std::vector<double> find_segment_edges(const datasets::LabelledVideo& video,
                                                         const FeatureTable* looks) const;
};

}  // namespace keyreel::evaluate
