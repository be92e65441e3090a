#include "select/score_track.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace keyreel::select {
namespace {

/// A gap of up to this many seconds is tiny, and so is one of a single row up to twice as long.
constexpr double tiny_gap = 0.5;

/// Times are whole microseconds, and a row's time may be rounded either way from its frame's.
constexpr double row_rounding = 2e-6;

double mean_of(std::span<const float> values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

}  // namespace

std::vector<float> contrasted(std::span<const float> values, double share) {
    std::vector<float> sorted(values.begin(), values.end());
    std::ranges::sort(sorted);
    if (sorted.front() == sorted.back()) return std::vector(values.size(), 0.5F);
    const std::ptrdiff_t count = std::ssize(sorted);
    const std::ptrdiff_t best = count_for(share, count - 1);
    const double high = mean_of(std::span(sorted).last(best));
    const double low = mean_of(std::span(sorted).first(count - best));

    // Ranks alone would blow up the noise among like rows, and values alone yield to an outlier.
    std::vector<float> result;
    result.reserve(values.size());
    for (const float value : values) {
        const auto [first, end] = std::ranges::equal_range(sorted, value);
        const double rank = static_cast<double>((first - sorted.begin()) + (end - sorted.begin())) /
                            static_cast<double>(2 * count);
        const double standing = 1 / (1 + std::exp(2 - (4 * (value - low) / (high - low))));
        result.push_back(static_cast<float>((rank + standing) / 2));
    }
    return result;
}

std::vector<double> made_decisive(std::span<const double> scores, double share_kept) {
    // The best stand out by about a half. Half a second of that must outweigh a pause for an edge.
    constexpr double weight = 10;
    const std::vector<float> values(scores.begin(), scores.end());
    std::vector<double> importance;
    importance.reserve(values.size());
    for (const float value : contrasted(values, share_kept)) importance.push_back(weight * value);
    return importance;
}

float ScoreTrack::mean(double from, double to) const {
    std::size_t row = std::upper_bound(times.begin() + 1, times.end(), from) - times.begin() - 1;
    double sum = 0;
    for (double at = from; at < to; ++row) {
        const double until = row + 1 < times.size() ? std::min(times[row + 1], to) : to;
        sum += scores.values[row] * (until - at);
        at = until;
    }
    return static_cast<float>(sum / (to - from));
}

std::vector<Run> ScoreTrack::runs(const VideoIndex& index, FrameRange range) const {
    const bool chooses = std::ranges::count(scores.chosen, true) > 0;
    const std::vector<bool> chosen = chooses ? scores.chosen : highest_of(scores.values);
    const auto frame_from = [&](double seconds) {
        return index.first_frame_from(Time::from_seconds(seconds));
    };

    std::vector<Run> found;
    std::size_t gap_begins = 0;
    for (std::size_t row = 0; row < times.size(); ++row) {
        if (!chosen[row]) continue;
        const std::int64_t on_screen = frame_from(times[row] + row_rounding) - 1;
        const std::int64_t first = std::clamp(on_screen, range.first, range.end - 1);
        const std::int64_t end =
            row + 1 < times.size() ? frame_from(times[row + 1] - row_rounding) : range.end;
        if (found.empty() || first > found.back().frames.end) {
            const double tiny = (row - gap_begins == 1 ? 2 * tiny_gap : tiny_gap) + row_rounding;
            found.push_back({.frames = {.first = first},
                             .follows_on = !found.empty() && times[row] - times[gap_begins] <= tiny,
                             .at_cut = tells_shots && scores.values[row] == 1});
        }
        found.back().frames.end = std::clamp(end, first + 1, range.end);
        gap_begins = row + 1;
    }
    return found;
}

}  // namespace keyreel::select
