#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "datasets/dataset.hpp"

namespace keyreel::datasets {

/// Scores that come without times.
struct ScoreCount {
    const LabelledVideo* video = nullptr;
    std::size_t count = 0;
    std::string place;  ///< Starts a message.
};

/// When each score of each list begins. A list has one for each label frame or stored pick, or all
/// lists share one step. Throws InputError for a list whose length fits none of those.
[[nodiscard]] std::vector<std::vector<double>> times_of_scores(std::span<const ScoreCount> lists);

}  // namespace keyreel::datasets
