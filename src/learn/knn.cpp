#include "learn/knn.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "core/parallel_for.hpp"
#include "learn/kernels.hpp"
#include "learn/weights.hpp"

namespace keyreel::learn {
namespace {

constexpr std::size_t neighbour_count = 5;
constexpr std::size_t scanned_rows = 48;
constexpr float infinity = std::numeric_limits<float>::infinity();

/// The nearest rows offered so far.
class Neighbours {
public:
    void offer(double distance, float target) {
        if (distance >= reach()) return;
        std::size_t at = count_ < neighbour_count ? count_++ : count_ - 1;
        for (; at > 0 && nearest_[at - 1].distance > distance; --at)
            nearest_[at] = nearest_[at - 1];
        nearest_[at] = {distance, target};
    }

    /// The distance that a row must beat.
    [[nodiscard]] double reach() const {
        return count_ < neighbour_count ? infinity : nearest_.back().distance;
    }

    [[nodiscard]] float mean_target() const {
        double sum = 0;
        for (const Neighbour& neighbour : nearest_) sum += neighbour.target;
        return sum / count_;
    }

private:
    struct Neighbour {
        double distance = 0;
        float target = 0;
    };
    std::array<Neighbour, neighbour_count> nearest_;
    std::size_t count_ = 0;
};

/// A row x is within r of a query q if x·q > |x|²/2 + |q|²/2 - r²/2. One matrix product tests that
/// for many pairs, with a margin for its rounding, and the few that pass are measured exactly.
class Knn final : public Predictor {
public:
    Knn(const Weights& weights, std::size_t columns)
        : columns_(columns),
          targets_(checked_shares(weights, "targets")),
          values_(checked_array<float>(weights, "rows", targets_.size() * columns)) {
        if (targets_.empty()) refuse_array("targets", "is empty");
        for (std::size_t row = 0; row < targets_.size(); ++row) {
            row_bars_.push_back(half_square(&values_[row * columns]));
        }
    }

    [[nodiscard]] std::vector<float> predict(const Matrix& features, int threads) const override {
        std::vector<float> scores(features.rows);
        parallel_blocks(features.rows, panel_width, threads, [&](std::size_t row, std::size_t end) {
            for (const Neighbours& found : search(features.row(row).data(), end - row)) {
                scores[row++] = found.mean_target();
            }
        });
        return scores;
    }

private:
    /// Never above |row|²/2, however it was rounded.
    [[nodiscard]] float half_square(const float* row) const {
        const float margin = (columns_ + 8) * 2 * std::numeric_limits<float>::epsilon();
        const float square = dot({row, columns_}, row);
        return std::isfinite(square) ? square * (1 - margin) / 2 : -infinity;
    }

    /// For `count` rows, which fit a panel.
    [[nodiscard]] std::vector<Neighbours> search(const float* queries, std::size_t count) const {
        std::vector<float> panel(columns_ * panel_width);
        std::array<float, panel_width> half_squares{};
        std::array<float, panel_width> bars{};
        bars.fill(-infinity);
        for (std::size_t query = 0; query < count; ++query) {
            half_squares[query] = half_square(queries + query * columns_);
            for (std::size_t column = 0; column < columns_; ++column) {
                panel[column * panel_width + query] = queries[query * columns_ + column];
            }
        }

        std::vector<Neighbours> found(count);
        std::uint32_t searching = (std::uint64_t{1} << count) - 1;
        std::array<float, scanned_rows * panel_width> products{};
        std::array<std::uint32_t, scanned_rows> marks{};
        for (std::size_t first = 0; first < targets_.size(); first += scanned_rows) {
            const std::size_t rows = std::min(scanned_rows, targets_.size() - first);
            const float* block = &values_[first * columns_];
            multiply({block, rows, columns_, columns_, 1}, panel.data(), products.data());
            mark_high(products.data(), &row_bars_[first], bars.data(), {marks.data(), rows});
            for (std::size_t row = 0; row < rows; ++row) {
                for (std::uint32_t near = marks[row] & searching; near != 0; near &= near - 1) {
                    const int query = std::countr_zero(near);
                    found[query].offer(squared_distance({block + row * columns_, columns_},
                                                        queries + query * columns_),
                                       targets_[first + row]);
                    bars[query] = half_squares[query] - found[query].reach() / 2;
                    if (found[query].reach() == 0) searching &= ~(1U << query);
                }
            }
        }
        return found;
    }

    std::size_t columns_;
    std::vector<float> targets_;
    std::vector<float> values_;
    std::vector<float> row_bars_;
};

}  // namespace

Weights fit_knn(const TrainingSet& set, const FitOptions& options) {
    Weights weights{{"targets", set.targets}};
    weights["rows"] = set.values();  // An initialiser list would copy them.
    if (options.progress) options.progress(1);
    return weights;
}

std::unique_ptr<Predictor> knn_predictor(const Weights& weights, std::size_t columns) {
    return std::make_unique<Knn>(weights, columns);
}

}  // namespace keyreel::learn
