#include "datasets/score_steps.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <functional>

#include "core/median.hpp"
#include "keyreel/error.hpp"

namespace keyreel::datasets {
namespace {

/// A way in which a program may have spaced its scores.
struct Spacing {
    std::string description;
    std::function<double(const Labels&)> seconds;  ///< From one score to the next.
    double slack = 1.5;  ///< Scores. Programs differ in what they do with the video's last bit.

    [[nodiscard]] double expected(const Labels& labels) const {
        return labels.frame_seconds * labels.people.columns / seconds(labels);
    }
    [[nodiscard]] bool fits(const ScoreCount& list) const {
        return std::abs(expected(list.video->labels) - list.count) < slack;
    }
};

bool is_for_picks(const ScoreCount& list) {
    return list.video->features && list.video->features->rows() == list.count;
}

bool is_for_frames(const ScoreCount& list) {
    return list.video->labels.people.columns == list.count;
}

/// The one that fits most lists; of equals, the one that misses their lengths least.
Spacing likeliest_spacing(std::span<const ScoreCount> lists) {
    const auto frames_each = [](const ScoreCount& list) {
        return static_cast<double>(list.video->labels.people.columns) / list.count;
    };
    const double frames = std::max(1.0, std::round(median_of(lists, frames_each)));
    const double rough = median_of(lists, [&](const ScoreCount& list) {
        return frames_each(list) * list.video->labels.frame_seconds;
    });
    const double seconds = rough > 1 ? std::round(rough) : 1 / std::round(1 / rough);
    const auto count = static_cast<double>(lists.front().count);

    std::vector<Spacing> spacings{
        {frames == 1 ? "one for each frame" : fmt::format("one for every {} frames", frames),
         [=](const Labels& labels) { return frames * labels.frame_seconds; }},
        {fmt::format("one for every {:.3g} s", seconds), [=](const Labels&) { return seconds; }}};
    if (lists.size() > 1) {
        spacings.push_back({"the same number for each video",
                            [=](const Labels& labels) {
                                return labels.frame_seconds * labels.people.columns / count;
                            },
                            0.5});
    }
    return *std::ranges::min_element(spacings, {}, [&](const Spacing& spacing) {
        std::pair<std::size_t, std::size_t> misses;
        for (const ScoreCount& list : lists) {
            misses.first += spacing.fits(list) ? 0 : 1;
            misses.second +=
                std::abs(spacing.expected(list.video->labels) - list.count) < 1 ? 0 : 1;
        }
        return misses;
    });
}

}  // namespace

std::vector<std::vector<double>> times_of_scores(std::span<const ScoreCount> lists) {
    std::vector<std::vector<double>> all_times;
    if (lists.empty()) return all_times;
    const bool mostly_picks = std::ranges::count_if(lists, is_for_picks) * 2 >= std::ssize(lists);
    const Spacing spacing = likeliest_spacing(lists);
    for (const ScoreCount& list : lists) {
        const Labels& labels = list.video->labels;
        const auto& features = list.video->features;
        std::vector<double>& times = all_times.emplace_back();
        if (features && is_for_picks(list)) {
            times.assign(features->times().begin(), features->times().end());
            continue;
        }
        if (!is_for_frames(list) && (mostly_picks || !spacing.fits(list))) {
            const std::string other =
                features ? fmt::format("{}, one for each pick", features->rows())
                         : fmt::format("{:.0f}, {}", std::ceil(spacing.expected(labels) - 1e-6),
                                       spacing.description);
            throw InputError(fmt::format("{}: has {} scores for {} frames; expected {}", list.place,
                                         list.count, labels.people.columns, other));
        }
        const double step = is_for_frames(list) ? labels.frame_seconds : spacing.seconds(labels);
        for (std::size_t index = 0; index < list.count; ++index) times.push_back(index * step);
    }
    return all_times;
}

}  // namespace keyreel::datasets
