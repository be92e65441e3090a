#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "keyreel/feature_table.hpp"

// What the label-free scores of seconds share: a cue counts by how it stands out in its video.

namespace keyreel::features {

struct CueWeight {
    std::string_view cue;
    double weight;
    float least_deviation;  ///< Keeps the noise of a cue that hardly varies from counting.
};

/// Adds to `sums`, for each row, the weighted standard scores of those cues that the table has.
void add_standings(const FeatureTable& table, std::span<const CueWeight> weights,
                   std::span<double> sums);

/// Smooths `sums` over three rows, and squashes them to between 0 and 1. Zero becomes a half.
[[nodiscard]] std::vector<double> squash_standings(std::span<const double> sums);

}  // namespace keyreel::features
