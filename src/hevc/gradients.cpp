#include "hevc/gradients.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numbers>

namespace keyreel::hevc {
namespace {

constexpr float neutral_scale = 16;

/// For each basis function of a transform, the sum of the squared differences of its neighbours.
using Roughness = std::array<float, 32>;

/// The sine transform's, then the cosine transforms' from 4 to 32 points.
std::array<Roughness, 5> measure_roughness() noexcept {
    using std::numbers::pi;
    std::array<Roughness, 5> tables{};
    for (int kind = 0; kind < 5; ++kind) {
        const int size = std::max(2 << kind, 4);
        for (int frequency = 0; frequency < size; ++frequency) {
            const auto basis = [&](int at) {
                return kind == 0
                           ? std::sin(pi * (2 * frequency + 1) * (at + 1) / 9) * 2 / 3
                           : std::cos(pi * frequency * (at + 0.5) / size) * std::sqrt(2.0 / size);
            };
            for (int at = 1; at < size; ++at) {
                const double difference = basis(at) - basis(at - 1);
                tables[kind][frequency] += static_cast<float>(difference * difference);
            }
        }
    }
    return tables;
}

}  // namespace

Gradients gradients_of_spectrum(const Residual& residual, int log2_size, bool intra,
                                const ScalingMatrix& scaling) {
    static const std::array<Roughness, 5> tables = measure_roughness();
    const Roughness& roughness = tables[intra && log2_size == 2 ? 0 : log2_size - 1];

    // The differences of two cosine basis functions are orthogonal too, so their squares add up.
    float row_squares = 0;
    float column_squares = 0;
    for (const auto [x, y, level] : residual.coefficients()) {
        const auto value = static_cast<float>(level * scaling.at(x, y, log2_size));
        row_squares += value * value * roughness[x];
        column_squares += value * value * roughness[y];
    }

    // A normal variable's mean magnitude is this share of its root mean square.
    constexpr float mean_to_rms = 0.7979F;
    const auto size = static_cast<float>(1 << log2_size);
    const float scale = mean_to_rms / neutral_scale * size * std::sqrt(size / (size - 1));
    return {scale * std::sqrt(row_squares), scale * std::sqrt(column_squares)};
}

Gradients gradients_of_samples(const Residual& residual, int log2_size,
                               const ScalingMatrix* scaling) {
    const int size = 1 << log2_size;
    std::array<std::array<float, 32>, 32> rows;
    for (int y = 0; y < size; ++y) std::fill_n(rows[y].begin(), size, 0);
    for (const auto [x, y, level] : residual.coefficients()) {
        rows[y][x] = scaling ? level * scaling->at(x, y, log2_size) / neutral_scale : level;
    }

    Gradients sums;
    for (int line = 0; line < size; ++line) {
        for (int at = 1; at < size; ++at) {
            sums.along_rows += std::abs(rows[line][at] - rows[line][at - 1]);
            sums.along_columns += std::abs(rows[at][line] - rows[at - 1][line]);
        }
    }
    const float to_area = static_cast<float>(size) / (size - 1);
    return {sums.along_rows * to_area, sums.along_columns * to_area};
}

}  // namespace keyreel::hevc
