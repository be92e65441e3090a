#include "select/distances.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numeric>
#include <random>
#include <vector>

#include "core/parallel_for.hpp"
#include "core/progress.hpp"
#include "core/threads.hpp"

namespace keyreel::select {
namespace {

/// This many rows of codes stay in a core's cache while all others pass by.
constexpr std::size_t band_rows = 24;

/// `fill(matrix, first, end)` sets those rows, at least up to the diagonal.
Matrix symmetric_matrix(std::size_t size, const RunOptions& run,
                        const std::function<void(Matrix&, std::size_t, std::size_t)>& fill) {
    Matrix matrix(size, size);
    Progress progress(run, "selecting");
    parallel_blocks(
        size, band_rows, thread_count(run.threads),
        [&](std::size_t first, std::size_t end) {
            fill(matrix, first, end);
            for (std::size_t column = 0; column < end; ++column) {
                for (std::size_t row = std::max(first, column + 1); row < end; ++row) {
                    matrix.row(column)[row] = matrix.row(row)[column];
                }
            }
        },
        [&](double done) { progress.update(done * done); });
    return matrix;
}

std::vector<const float*> row_starts(const Matrix& matrix) {
    std::vector<const float*> starts(matrix.rows);
    for (std::size_t row = 0; row < matrix.rows; ++row) starts[row] = matrix.row(row).data();
    return starts;
}

Matrix squares_between(const WeightedRows& set, const RunOptions& run) {
    const std::size_t size = set.rows.size();
    return symmetric_matrix(size, run, [&](Matrix& matrix, std::size_t first, std::size_t end) {
        squared_distances(set.rows.subspan(first, end - first), set.rows.first(end), set.width,
                          matrix.row(first).data(), size);
    });
}

/// The weights, scaled to a sum of 1.
std::vector<double> shares_of(std::span<const double> weights) {
    const double total = std::reduce(weights.begin(), weights.end());
    std::vector<double> shares(weights.begin(), weights.end());
    for (double& share : shares) share /= total;
    return shares;
}

/// A number for each of the rows.
using Component = std::vector<double>;

double mean_product(const Component& a, const Component& b, std::span<const double> shares) {
    double sum = 0;
    for (std::size_t i = 0; i < shares.size(); ++i) sum += shares[i] * a[i] * b[i];
    return sum;
}

/// Makes the components centred, uncorrelated and of unit variance. One of which no more than the
/// deviation `least` is its own gets dropped.
void whiten(std::vector<Component>& components, std::span<const double> shares, double least) {
    std::vector<Component> white{Component(shares.size(), 1)};
    for (Component& component : components) {
        for (const Component& earlier : white) {
            const double overlap = mean_product(component, earlier, shares);
            for (std::size_t i = 0; i < shares.size(); ++i) component[i] -= overlap * earlier[i];
        }
        const double deviation = std::sqrt(mean_product(component, component, shares));
        if (deviation <= least) continue;
        for (double& value : component) value /= deviation;
        white.push_back(std::move(component));
    }
    components.assign(white.begin() + 1, white.end());
}

/// Replaces each component c by the vector of sums over j of squares(i, j) × shares[j] × c[j].
void multiply_by(const Matrix& squares, std::vector<Component>& components,
                 std::span<const double> shares) {
    Matrix weighted(components.size(), squares.rows);
    for (std::size_t c = 0; c < components.size(); ++c) {
        std::ranges::transform(components[c], shares, weighted.row(c).begin(), std::multiplies{});
    }
    Matrix products = weighted;
    dot_products(row_starts(weighted), row_starts(squares), squares.rows, products.values.data(),
                 squares.rows);
    for (std::size_t c = 0; c < components.size(); ++c) {
        std::ranges::copy(products.row(c), components[c].begin());
    }
}

/// The rows' leading principal components, whitened. Once centred, the squared distances are -2
/// times the rows' dot products, so orthogonal iteration on them finds these at any width.
std::vector<Component> principal_components(const Matrix& squares, std::span<const double> shares) {
    constexpr std::size_t most_components = 16;
    constexpr double least_variance = 1e-3;
    constexpr double rounding_error = 1e-7;
    constexpr int iterations = 24;

    double twice_variance = 0;
    for (std::size_t row = 0; row < squares.rows; ++row) {
        twice_variance += shares[row] * std::inner_product(shares.begin(), shares.end(),
                                                           squares.row(row).begin(), 0.0);
    }
    std::minstd_rand random;  // NOLINT(bugprone-random-generator-seed): runs are to be the same.
    std::vector components(most_components, Component(squares.rows));
    for (Component& component : components) {
        for (double& value : component) value = static_cast<double>(random()) / random.max();
    }
    whiten(components, shares, rounding_error);
    for (int left = iterations; left > 0; --left) {
        multiply_by(squares, components, shares);
        // Only at the end does a component grow by twice the variance along it.
        whiten(components, shares, (left == 1 ? least_variance : rounding_error) * twice_variance);
    }
    return components;
}

/// Each row's values in bins, held as a set of bits for each bin.
class BinnedRows {
public:
    explicit BinnedRows(const WeightedRows& set)
        : words_(block_count(set.width, 64)),
          bits_(set.rows.size() * bins * words_),
          terms_(set.width + 1) {
        for (std::size_t count = 1; count <= set.width; ++count) {
            const double share = static_cast<double>(count) / static_cast<double>(set.width);
            terms_[count] = -share * std::log2(share);
        }
        const double mean = mean_over(set, [](double value) { return value; });
        const double deviation = std::sqrt(
            mean_over(set, [&](double value) { return (value - mean) * (value - mean); }));
        const double per_unit = deviation > 0 ? 2 / deviation : 0;
        for (std::size_t row = 0; row < set.rows.size(); ++row) {
            for (std::size_t place = 0; place < set.width; ++place) {
                const double level = (bins / 2.0) + ((set.rows[row][place] - mean) * per_unit);
                const auto bin = static_cast<std::size_t>(std::clamp(level, 0.0, bins - 1.0));
                bits_[(((row * bins) + bin) * words_) + (place / 64)] |= 1ULL << (place % 64);
            }
        }
    }

    /// In bits. That of a row with itself is its own.
    [[nodiscard]] double joint_entropy(std::size_t a, std::size_t b) const {
        std::array<std::uint32_t, bins * bins> counts{};
        count_shared_bits(&bits_[a * bins * words_], &bits_[b * bins * words_], bins, words_,
                          counts.data());
        double entropy = 0;
        for (const std::uint32_t count : counts) entropy += terms_[count];
        return entropy;
    }

private:
    static constexpr std::size_t bins = 8;

    static double mean_over(const WeightedRows& set, const auto& term) {
        const std::vector<double> shares = shares_of(set.weights);
        double sum = 0;
        for (std::size_t row = 0; row < set.rows.size(); ++row) {
            sum += shares[row] * std::transform_reduce(set.rows[row], set.rows[row] + set.width,
                                                       0.0, std::plus{}, term);
        }
        return sum / static_cast<double>(set.width);
    }

    std::size_t words_;
    std::vector<std::uint64_t> bits_;
    std::vector<double> terms_;  ///< What a cell with each count adds to an entropy.
};

}  // namespace

Matrix euclidean_distances(const WeightedRows& set, const RunOptions& run) {
    Matrix distances = squares_between(set, run);
    for (float& value : distances.values) value = std::sqrt(value);
    return distances;
}

Matrix mahalanobis_distances(const WeightedRows& set, const RunOptions& run) {
    const std::vector<Component> components =
        principal_components(squares_between(set, run), shares_of(set.weights));
    Matrix white(set.rows.size(), components.size());
    for (std::size_t row = 0; row < white.rows; ++row) {
        for (std::size_t c = 0; c < white.columns; ++c) white.row(row)[c] = components[c][row];
    }
    return euclidean_distances({row_starts(white), white.columns, set.weights}, run);
}

Matrix information_distances(const WeightedRows& set, const RunOptions& run) {
    const BinnedRows binned(set);
    std::vector<double> own(set.rows.size());
    for (std::size_t row = 0; row < own.size(); ++row) own[row] = binned.joint_entropy(row, row);
    return symmetric_matrix(
        own.size(), run, [&](Matrix& matrix, std::size_t first, std::size_t end) {
            for (std::size_t b = 0; b < end; ++b) {
                for (std::size_t a = std::max(first, b + 1); a < end; ++a) {
                    matrix.row(a)[b] =
                        std::max((2 * binned.joint_entropy(a, b)) - own[a] - own[b], 0.0);
                }
            }
        });
}

}  // namespace keyreel::select
