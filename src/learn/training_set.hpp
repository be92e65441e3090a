#pragma once

#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

#include "learn/learner.hpp"

namespace keyreel::learn {

/// The rows of all examples as one list, for learners that ignore time. It points into them.
struct TrainingSet {
    std::size_t columns = 0;
    std::vector<const float*> rows;
    std::vector<float> targets;

    explicit TrainingSet(std::span<const Example> examples) {
        for (const auto& [features, grades] : examples) {
            for (std::size_t row = 0; row < features.rows; ++row) {
                columns = features.columns;
                rows.push_back(features.row(row).data());
                targets.push_back(grades[row]);
            }
        }
    }

    [[nodiscard]] std::size_t size() const { return rows.size(); }

    /// A copy of the rows, one after another.
    [[nodiscard]] std::vector<float> values() const {
        std::vector<float> all;
        all.reserve(size() * columns);
        for (const float* row : rows) all.insert(all.end(), row, row + columns);
        return all;
    }

    [[nodiscard]] double mean_target() const {
        return std::accumulate(targets.begin(), targets.end(), 0.0) / size();
    }
};

}  // namespace keyreel::learn
