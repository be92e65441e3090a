#include "features/scenes.hpp"

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <utility>

namespace keyreel::features {
namespace {

float product_of_rows(std::span<const float> a, std::span<const float> b) {
    using Mapped = Eigen::Map<const Eigen::VectorXf>;
    return Mapped(a.data(), a.size()).dot(Mapped(b.data(), b.size()));
}

void gather_row(std::span<const std::span<const float>> columns, std::size_t row,
                std::span<float> values) {
    for (std::size_t i = 0; i < columns.size(); ++i) values[i] = columns[i][row];
}

}  // namespace

std::vector<std::span<const float>> columns_named(const FeatureTable& table,
                                                  std::string_view prefix) {
    std::vector<std::span<const float>> columns;
    for (const auto& [name, values] : table.columns()) {
        if (name.starts_with(prefix)) columns.emplace_back(values);
    }
    return columns;
}

Scenes::Scenes(std::span<const std::span<const float>> features)
    : directions_(features.front().size(), features.size()) {
    const std::size_t rows = directions_.rows;
    std::vector<double> mean(features.size());
    for (std::size_t row = 0; row < rows; ++row) {
        const std::span<float> direction = directions_.row(row);
        gather_row(features, row, direction);
        const float length = std::max(std::sqrt(product_of_rows(direction, direction)), 1e-9F);
        for (std::size_t i = 0; i < direction.size(); ++i) {
            direction[i] /= length;
            mean[i] += direction[i] / static_cast<double>(rows);
        }
    }
    // This is the mean distance of all pairs. The floor keeps a still view's noise from counting.
    constexpr double least_usual = 0.1;
    usual_distance_ =
        std::max(1 - std::inner_product(mean.begin(), mean.end(), mean.begin(), 0.0), least_usual);

    constexpr std::size_t most_samples = 256;
    const std::size_t count = std::min(rows, most_samples);
    for (std::size_t i = 0; i < count; ++i) samples_.push_back(i * rows / count);
}

float Scenes::distance(std::size_t row, std::size_t other) const {
    const float cosine = product_of_rows(directions_.row(row), directions_.row(other));
    return std::max(1 - cosine, 0.0F) / usual_distance_;
}

std::vector<float> Scenes::likeness_to_samples(std::size_t row) const {
    constexpr float alike_within = 0.25F;
    std::vector<float> likeness(samples_.size());
    std::ranges::transform(samples_, likeness.begin(), [&](std::size_t sample) {
        return sample == row ? 0 : std::exp(-distance(row, sample) / alike_within);
    });
    return likeness;
}

void Scenes::add_cues(FeatureTable& table) const {
    constexpr std::size_t apart = 2;
    constexpr std::size_t latest = 4;
    constexpr std::size_t earliest = 60;
    const std::size_t rows = directions_.rows;
    std::array<std::vector<float>, scene_cue_names.size()> cues;
    auto& [change, novelty, recurrence] = cues;
    for (std::size_t row = 0; row < rows; ++row) {
        const auto back = [&](std::size_t by) { return distance(row, row - std::min(row, by)); };
        const float ahead = distance(row, std::min(row + apart, rows - 1));
        change.push_back(std::sqrt((back(apart) + ahead) / 2));

        float nearest = back(earliest);
        for (std::size_t by = latest; by < earliest; ++by) nearest = std::min(nearest, back(by));
        novelty.push_back(std::sqrt(nearest));

        const std::vector<float> likeness = likeness_to_samples(row);
        const float alike = std::reduce(likeness.begin(), likeness.end(), 1.0F);
        recurrence.push_back(std::log(alike / samples_.size()));
    }
    for (std::size_t i = 0; i < cues.size(); ++i) {
        table.add(std::string(scene_cue_names[i]), std::move(cues[i]));
    }
}

std::vector<std::vector<float>> Scenes::blend(
    std::span<const std::span<const float>> columns) const {
    Matrix sampled(columns.size(), samples_.size());
    for (std::size_t i = 0; i < columns.size(); ++i) {
        std::ranges::transform(samples_, sampled.row(i).begin(),
                               [&](std::size_t sample) { return columns[i][sample]; });
    }
    std::vector blended(columns.size(), std::vector<float>(directions_.rows));
    for (std::size_t row = 0; row < directions_.rows; ++row) {
        const std::vector<float> likeness = likeness_to_samples(row);
        const float alike = std::reduce(likeness.begin(), likeness.end(), 1.0F);
        for (std::size_t i = 0; i < columns.size(); ++i) {
            const float own = columns[i][row];
            blended[i][row] =
                std::midpoint(own, (own + product_of_rows(likeness, sampled.row(i))) / alike);
        }
    }
    return blended;
}

}  // namespace keyreel::features
