#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "core/matrix.hpp"
#include "keyreel/feature_table.hpp"

namespace keyreel::features {

/// The columns that `Scenes::add_cues` adds, in order. docs/importance.md defines them.
inline constexpr std::array<std::string_view, 3> scene_cue_names{"scene_change", "scene_novelty",
                                                                 "scene_recurrence"};

/// The table's columns whose names begin with `prefix`.
[[nodiscard]] std::vector<std::span<const float>> columns_named(const FeatureTable& table,
                                                                std::string_view prefix);

/// How alike a video's seconds are to a network. A second is compared with the minute before it
/// and with a few hundred from all over the video, so time and memory are linear in the rows.
class Scenes {
public:
    /// `features` has at least one column, with a value for each second.
    explicit Scenes(std::span<const std::span<const float>> features);

    /// `table` has a row for each second.
    void add_cues(FeatureTable& table) const;

    /// Moves each second's values halfway to their mean over the seconds that look like it.
    [[nodiscard]] std::vector<std::vector<float>> blend(
        std::span<const std::span<const float>> columns) const;

private:
    /// The cosine distance, where 1 is usual for this video.
    [[nodiscard]] float distance(std::size_t row, std::size_t other) const;

    /// From 0 to 1 for each of the samples. A second's own is 0, as it always counts once besides.
    [[nodiscard]] std::vector<float> likeness_to_samples(std::size_t row) const;

    Matrix directions_;  ///< Each row has a length of 1, or is zero.
    float usual_distance_ = 1;
    std::vector<std::size_t> samples_;  ///< Rows, evenly spaced.
};

}  // namespace keyreel::features
