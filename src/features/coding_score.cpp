#include "features/coding_score.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <span>
#include <string_view>
#include <vector>

namespace keyreel::features {
namespace {

using Rows = std::vector<std::size_t>;

/// Either way, this spans the longest usual run of B pictures.
constexpr double reach_seconds = 0.4;

struct Window {
    std::size_t first;
    std::size_t end;
};

/// The rows of `bounds` that lie within reach of `row`, and at least its neighbours.
Window window_around(std::span<const double> times, std::size_t row, Window bounds) {
    Window window{row - (row > bounds.first ? 1 : 0), std::min(row + 2, bounds.end)};
    while (window.first > bounds.first && times[row] - times[window.first - 1] <= reach_seconds) {
        --window.first;
    }
    while (window.end < bounds.end && times[window.end] - times[row] <= reach_seconds) ++window.end;
    return window;
}

/// Predicted pictures with far more intra parts than any predicted one nearby.
std::vector<bool> find_intra_spikes(const FeatureTable& table) {
    constexpr float least_lead = 0.3F;
    const auto intra = table["intra_share_mean"];
    std::vector<bool> spikes(table.rows());
    for (std::size_t row = 0; row < table.rows(); ++row) {
        if (intra[row] < least_lead || intra[row] == 1) continue;
        const auto [first, end] = window_around(table.times(), row, {0, table.rows()});
        float rival = 0;
        for (std::size_t other = first; other < end; ++other) {
            if (other != row && intra[other] < 1) rival = std::max(rival, intra[other]);
        }
        spikes[row] = intra[row] - rival >= least_lead;
    }
    return spikes;
}

/// How unlike the detail of two I pictures is: the mean size of some log ratios.
float detail_change(const FeatureTable& table, std::size_t a, std::size_t b) {
    constexpr auto columns = std::to_array<std::string_view>(
        {"row_sad_mean", "column_sad_mean", "row_sad_std", "column_sad_std"});
    float sum = 0;
    for (const std::string_view column : columns) {
        const auto values = table[column];
        sum += std::abs(std::log((1 + values[a]) / (1 + values[b])));
    }
    return sum / columns.size();
}

/// For each row, whether a shot starts there.
std::vector<bool> find_cuts(const FeatureTable& table) {
    constexpr float change_off_schedule = 0.05F;
    constexpr float change_on_schedule = 0.35F;
    std::vector<bool> cuts = find_intra_spikes(table);
    Rows intras;
    for (std::size_t row = 0; const float share : table["intra_share_mean"]) {
        if (share == 1) intras.push_back(row);
        ++row;
    }
    const auto gap = [&](std::size_t i) {
        return i == 0 || i >= intras.size() ? 0.0 : static_cast<double>(intras[i] - intras[i - 1]);
    };
    for (std::size_t i = 1; i < intras.size(); ++i) {
        const auto is_alike = [&](double other) { return std::abs(other - gap(i)) <= gap(i) / 20; };
        const bool on_schedule = is_alike(gap(i - 1)) || is_alike(gap(i + 1));
        const auto end = cuts.begin() + static_cast<std::ptrdiff_t>(intras[i]);
        const bool follows_cut =
            std::find(cuts.begin() + static_cast<std::ptrdiff_t>(intras[i - 1]) + 1, end, true) !=
            end;
        const float change = detail_change(table, intras[i - 1], intras[i]);
        cuts[intras[i]] = on_schedule ? !follows_cut && change > change_on_schedule
                                      : follows_cut || change > change_off_schedule;
    }
    cuts.front() = true;
    return cuts;
}

/// The paper's activity index: the sum of the features. Distortion is left out, as a still has it.
std::vector<float> activity_index(const FeatureTable& table) {
    std::vector<float> index(table.rows());
    for (const auto& [name, values] : table.columns()) {
        if (name.starts_with("distortion")) continue;
        std::ranges::transform(index, values, index.begin(), std::plus{});
    }
    return index;
}

/// The mean index of the predicted pictures near each row, in its shot.
std::vector<float> smooth_activity(const FeatureTable& table, const std::vector<bool>& cuts) {
    const std::vector<float> index = activity_index(table);
    const auto intra = table["intra_share_mean"];
    std::vector<float> activity(table.rows());
    Window shot{0, 0};
    for (std::size_t row = 0; row < table.rows(); ++row) {
        if (cuts[row]) {
            shot = {row, row + 1};
            while (shot.end < table.rows() && !cuts[shot.end]) ++shot.end;
        }
        const auto [first, end] = window_around(table.times(), row, shot);
        double sum = 0;
        int count = 0;
        for (std::size_t other = first; other < end; ++other) {
            if (cuts[other] || intra[other] == 1) continue;
            sum += index[other];
            ++count;
        }
        activity[row] = static_cast<float>(sum / std::max(count, 1));
    }
    return activity;
}

}  // namespace

Scores score_coding(const FeatureTable& table) {
    if (table.rows() == 0) return {};
    constexpr double least_bar = 100;
    const std::vector<bool> cuts = find_cuts(table);
    const std::vector<float> activity = smooth_activity(table, cuts);
    const double mean =
        std::accumulate(activity.begin(), activity.end(), 0.0) / static_cast<double>(table.rows());
    const double bar = std::max(least_bar, 1.2 * mean);

    Scores scores;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        const bool ends_shot = row + 1 < table.rows() && cuts[row + 1];
        const double value = cuts[row] ? 1 : activity[row] / (activity[row] + bar);
        scores.values.push_back(static_cast<float>(value));
        scores.chosen.push_back(cuts[row] || (value >= 0.5 && !ends_shot));
    }
    return scores;
}

}  // namespace keyreel::features
