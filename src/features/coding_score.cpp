#include "features/coding_score.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace keyreel::features {
namespace {

using Row = std::ptrdiff_t;

struct Rows {
    Row first = 0;
    Row end = 0;
};

/// A table's pictures, and where shots start among them.
class Pictures {
public:
    explicit Pictures(const FeatureTable& table)
        : table_(table),
          times_(table.times()),
          intra_(table["intra_share_mean"]),
          cuts_(table.rows()),
          unsure_(table.rows()) {
        find_predicted_cuts();
        find_intra_cuts();
        cuts_.front() = true;
    }

    [[nodiscard]] Row count() const { return std::ssize(times_); }
    [[nodiscard]] bool is_cut(Row row) const { return cuts_[row]; }

    /// Whether it lies between a cut and a picture, soon after, that may be another.
    [[nodiscard]] bool is_unsure(Row row) const { return unsure_[row]; }

    /// Of the `values` of predicted pictures: only their cost tells how much changes in a shot.
    [[nodiscard]] float mean(std::span<const float> values, Rows rows) const {
        double sum = 0;
        int count = 0;
        for (Row row = rows.first; row < rows.end; ++row) {
            if (cuts_[row] || intra_[row] == 1) continue;
            sum += values[row];
            ++count;
        }
        return static_cast<float>(sum / std::max(count, 1));
    }

    [[nodiscard]] Rows shot_from(Row cut) const {
        return {cut, std::find(cuts_.begin() + cut + 1, cuts_.end(), true) - cuts_.begin()};
    }

    /// The rows of `bounds` near `row`. Either way, they span the usual runs of B pictures.
    [[nodiscard]] Rows around(Row row, Rows bounds) const {
        constexpr double reach_seconds = 0.5;
        constexpr Row least_reach = 5;
        constexpr Row most_reach = 120;
        const auto is_near = [&](Row other) {
            const Row apart = std::abs(other - row);
            return apart <= least_reach ||
                   (apart <= most_reach && std::abs(times_[other] - times_[row]) <= reach_seconds);
        };
        Rows near{row, row + 1};
        while (near.first > bounds.first && is_near(near.first - 1)) --near.first;
        while (near.end < bounds.end && is_near(near.end)) ++near.end;
        return near;
    }

private:
    /// At a cut, half the picture is intra, and much of that was predicted in all shortly before.
    void find_predicted_cuts() {
        constexpr float least_share = 0.5F;
        constexpr float least_rise = 0.2F;
        constexpr float least_loss = 0.4F;  // Of the share that was predicted.
        Row last_high = 0;
        for (Row row = 1; row < count(); ++row) {
            if (intra_[row] < least_share || intra_[row] == 1) continue;
            // The cut before is no measure of the shot that it began.
            const Row first = can_be_shot({last_high, row}) ? last_high + 1 : 0;
            float before = 0;
            for (Row other = around(row, {first, row}).first; other < row; ++other) {
                if (intra_[other] < 1) before = std::max(before, intra_[other]);
            }
            cuts_[row] = intra_[row] - before >= std::max(least_rise, least_loss * (1 - before));
            last_high = row;
        }
    }

    /// In fast action every P picture is mostly intra, and the B pictures after it are no shot.
    /// Encoders put P pictures up to 5 apart, or 8 or 16 in a fixed hierarchy.
    [[nodiscard]] bool can_be_shot(Rows rows) const {
        constexpr double least_seconds = 0.25;
        const Row size = rows.end - rows.first;
        return size > 5 && size != 8 && size != 16 &&
               times_[rows.end] - times_[rows.first] >= least_seconds;
    }

    /// A picture that is all intra may be a cut, or only the start of a GOP.
    void find_intra_cuts() {
        std::vector<Row> rows;
        std::vector<Row> gaps;  // To each from the one before.
        for (Row row = 0; row < count(); ++row) {
            if (intra_[row] < 1) continue;
            gaps.push_back(rows.empty() ? 0 : row - rows.back());
            rows.push_back(row);
        }
        gaps.push_back(0);
        // An encoder that starts GOPs at cuts keeps to its schedule only in long shots.
        const Row longest = std::ranges::max(gaps);
        const bool is_limit = std::ranges::count(gaps, longest) > 1;

        for (std::size_t i = 1; i < rows.size(); ++i) {
            const auto is_alike = [&](Row gap) { return 20 * std::abs(gap - gaps[i]) <= gaps[i]; };
            const bool on_schedule =
                is_alike(gaps[i - 1]) || is_alike(gaps[i + 1]) || (is_limit && gaps[i] == longest);
            judge_intra_picture(rows[i - 1], rows[i], on_schedule);
        }
    }

    void judge_intra_picture(Row previous, Row row, bool on_schedule) {
        // Within a shot, detail changes by up to about this much.
        constexpr double at_once = 0.05;
        constexpr double in_a_second = 0.25;
        constexpr double most_seconds = 1.6;
        constexpr double most_unsure_seconds = 1;
        Row cut = row - 1;
        while (cut > previous && !cuts_[cut]) --cut;
        if (cut > previous) {  // Then there is nothing to compare with.
            cuts_[row] = !on_schedule;
            if (on_schedule && times_[row] - times_[cut] <= most_unsure_seconds) {
                std::fill(unsure_.begin() + cut, unsure_.begin() + row + 1, true);
            }
            return;
        }
        const double seconds =
            on_schedule ? std::min(times_[row] - times_[previous], most_seconds) : 0;
        cuts_[row] = detail_change(previous, row) > at_once + (in_a_second * seconds);
    }

    /// Between two pictures that are all intra: the mean size of some log ratios.
    [[nodiscard]] double detail_change(Row a, Row b) const {
        constexpr auto columns = std::to_array<std::string_view>(
            {"row_sad_mean", "column_sad_mean", "row_sad_std", "column_sad_std"});
        double sum = 0;
        for (const std::string_view column : columns) {
            const auto values = table_[column];
            sum += std::abs(std::log((1.0 + values[a]) / (1.0 + values[b])));
        }
        return sum / columns.size();
    }

    const FeatureTable& table_;
    std::span<const double> times_;
    std::span<const float> intra_;
    std::vector<bool> cuts_;
    std::vector<bool> unsure_;
};

/// The paper's activity index: the sum of the features. Distortion is left out, as a still has it.
std::vector<float> activity_index(const FeatureTable& table) {
    std::vector<float> index(table.rows());
    for (const auto& [name, values] : table.columns()) {
        if (name.starts_with("distortion")) continue;
        std::ranges::transform(index, values, index.begin(), std::plus{});
    }
    return index;
}

/// For each row, `measure(row, near)` with the rows near it in its shot.
template <class Measure>
std::vector<float> over_neighbourhoods(const Pictures& pictures, Measure measure) {
    std::vector<float> results(pictures.count());
    Rows shot;
    for (Row row = 0; row < pictures.count(); ++row) {
        if (pictures.is_cut(row)) shot = pictures.shot_from(row);
        results[row] = measure(row, pictures.around(row, shot));
    }
    return results;
}

/// The index without the pattern of I, P and B pictures.
std::vector<float> even_activity(const std::vector<float>& index, const Pictures& pictures) {
    const std::vector<float> means =
        over_neighbourhoods(pictures, [&](Row, Rows near) { return pictures.mean(index, near); });
    return over_neighbourhoods(pictures, [&](Row row, Rows near) {
        // A second mean removes the ripple that the first leaves, and the cap keeps both from
        // spreading a burst over the still beside it.
        constexpr float most_over_quieter_side = 4;
        const float before = pictures.mean(index, {near.first, row + 1});
        const float after = pictures.mean(index, {row, near.end});
        return std::min(pictures.mean(means, near),
                        most_over_quieter_side * std::min(before, after));
    });
}

}  // namespace

Scores score_coding(const FeatureTable& table) {
    constexpr double bar_over_mean = 1.2;
    constexpr double least_bar = 200;  // Above what noise in a still gives.
    constexpr float starts_run = 0.5F;
    constexpr float continues_run = 0.45F;
    if (table.rows() == 0) return {};

    const Pictures pictures(table);
    const std::vector<float> index = activity_index(table);
    const std::vector<float> activity = even_activity(index, pictures);
    const float mean = pictures.mean(index, {0, pictures.count()});
    const double bar = std::max(least_bar, bar_over_mean * mean);

    Scores scores;
    bool in_run = false;
    for (Row row = 0; row < pictures.count(); ++row) {
        const bool is_cut = pictures.is_cut(row);
        const bool ends_shot = row + 1 < pictures.count() && pictures.is_cut(row + 1);
        const auto value = static_cast<float>(is_cut ? 1 : activity[row] / (activity[row] + bar));
        const bool is_active = value >= (in_run ? continues_run : starts_run);
        in_run = is_cut || (!ends_shot && (is_active || pictures.is_unsure(row)));
        scores.values.push_back(value);
        scores.chosen.push_back(in_run);
    }
    return scores;
}

}  // namespace keyreel::features
