#include "evaluate/panel.hpp"

#include <cmath>

#include "evaluate/looks.hpp"
#include "keyreel/keyshots.hpp"

namespace keyreel::evaluate {
namespace {

using datasets::LabelKind;

/// So that a time that falls on a frame's edge or middle goes the same way however it was rounded.
constexpr double frame_tolerance = 1e-6;

/// 1 within `reach` frames of a marked one.
Steps widened(const Steps& marks, std::int64_t reach) {
    Steps wide;
    std::int64_t first = 0;
    for (const auto [end, value] : marks.runs()) {
        if (value > 0) {
            wide.extend(first - reach, 0);
            wide.extend(std::min(end + reach, marks.frames()), 1);
        }
        first = end;
    }
    wide.extend(marks.frames(), 0);
    return wide;
}

Steps lowered(const Steps& steps, double amount) {
    Steps lower;
    for (const auto [end, value] : steps.runs()) lower.extend(end, value - amount);
    return lower;
}

}  // namespace

Panel::Panel(const datasets::LabelledVideo& video, const FeatureTable* looks)
    : kind(video.labels.kind),
      frame_seconds(video.labels.frame_seconds),
      frames(static_cast<std::int64_t>(video.labels.people.columns)),
      segment_edges(find_segment_edges(video, looks)),
      importance(video.labels.importance) {
    const auto fits = [&](double first, double end) {
        return end - first <= static_cast<double>(budget());
    };
    no_segment_fits = video.segments.empty() && !segment_edges.empty() &&
                      std::ranges::adjacent_find(segment_edges, fits) == segment_edges.end();

    const Matrix& stored = video.labels.summaries;
    for (std::size_t person = 0; person < stored.rows; ++person)
        key_shots.emplace_back(stored.row(person));
    const auto half_second = static_cast<std::int64_t>((0.5 / frame_seconds) + frame_tolerance);
    for (std::size_t person = 0; person < video.labels.people.rows; ++person) {
        const Steps own(video.labels.people.row(person));
        labels.push_back(kind == LabelKind::keyframes ? widened(own, half_second) : own);
        if (stored.rows > 0) continue;
        if (kind == LabelKind::choices) {
            key_shots.push_back(own);
        } else if (!segment_edges.empty()) {
            key_shots.push_back(best_segments(lowered(own, video.labels.grade_of_zero)));
        }
    }
}

std::span<const Steps> Panel::summaries() const {
    return kind == LabelKind::keyframes ? labels : key_shots;
}

Steps Panel::best_segments(const Steps& scores) const {
    const std::vector<double> means = scores.means(segment_edges);
    const auto edge = [&](std::size_t i) { return static_cast<std::int64_t>(segment_edges[i]); };
    std::vector<KnapsackItem> segments(means.size());
    for (std::size_t i = 0; i < means.size(); ++i) segments[i] = {means[i], edge(i + 1) - edge(i)};
    Steps summary;
    for (const std::size_t i : solve_knapsack(segments, budget())) {
        summary.extend(edge(i), 0);
        summary.extend(edge(i + 1), 1);
    }
    summary.extend(frames, 0);
    return summary;
}

std::int64_t Panel::edge_at(double time) const {
    const double edge = std::ceil((time / frame_seconds) - 0.5 - frame_tolerance);
    return static_cast<std::int64_t>(std::clamp(edge, 0.0, static_cast<double>(frames)));
}

std::vector<double> Panel::find_segment_edges(const datasets::LabelledVideo& video,
                                              const FeatureTable* looks) const {
    std::vector<double> edges{0};
    const auto add = [&](std::int64_t frame) {
        const auto edge = static_cast<double>(frame);
        if (edge > edges.back()) edges.push_back(edge);
    };
    if (!video.segments.empty()) {
        for (const FrameRange segment : video.segments) add(segment.first);
    } else if (looks != nullptr) {
        for (const double time : segment_starts(*looks)) add(edge_at(time));
    } else if (video.features) {
        for (const std::size_t row : find_change_points(*video.features)) {
            add(edge_at(video.features->times()[row]));
        }
    } else {
        return {};
    }
    add(frames);
    return edges;
}

}  // namespace keyreel::evaluate
