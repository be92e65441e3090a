#include "learn/logistic.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/parallel_for.hpp"
#include "learn/kernels.hpp"
#include "learn/minimize.hpp"
#include "learn/odds.hpp"
#include "learn/score_rows.hpp"
#include "learn/weights.hpp"

namespace keyreel::learn {
namespace {

constexpr double logistic_penalty = 1.0 / 10;  ///< One over C.
constexpr std::size_t gradient_rows = 1024;

/// The mean cross-entropy with its penalty. A point is a slope for each column, then the intercept.
class Loss {
public:
    Loss(const TrainingSet& set, int threads)
        : set_(set),
          size_(set.columns + 1),
          // On little data, a thread takes longer to start than to do its share.
          threads_(std::min<std::size_t>(threads, 1 + set.size() * size_ / 200'000)) {}

    [[nodiscard]] Measurement measure(std::vector<float> point) const {
        std::vector<Measurement> blocks(block_count(set_.size(), gradient_rows),
                                        {.gradient = std::vector<float>(size_)});
        parallel_blocks(
            set_.size(), gradient_rows, threads_, [&](std::size_t first, std::size_t end) {
                Measurement& block = blocks[first / gradient_rows];
                block.value = cross_entropy({&set_.rows[first], end - first}, &set_.targets[first],
                                            point, block.gradient.data());
            });
        Measurement total{.gradient = std::vector<float>(size_)};
        for (std::size_t column = 0; column < set_.columns; ++column) {
            total.value += logistic_penalty / 2 * point[column] * point[column] / set_.size();
            total.gradient[column] = logistic_penalty * point[column] / set_.size();
        }
        for (const Measurement& block : blocks) {
            total.value += block.value / set_.size();
            add_scaled(total.gradient, 1.0F / set_.size(), block.gradient.data());
        }
        total.point = std::move(point);
        return total;
    }

    [[nodiscard]] std::vector<float> hessian(const std::vector<float>& point) const {
        std::vector<float> sums(size_ * size_);
        for (std::size_t column = 0; column < set_.columns; ++column) {
            sums[column * size_ + column] = logistic_penalty / set_.size();
        }
        constexpr std::size_t batch_rows = 4 * gradient_rows;
        const std::size_t panel_count = block_count(size_, panel_width);
        std::vector panels(panel_count, Matrix(std::min(batch_rows, set_.size()), panel_width));
        for (std::size_t first = 0; first < set_.size(); first += batch_rows) {
            const std::size_t rows = std::min(batch_rows, set_.size() - first);
            parallel_blocks(rows, gradient_rows, threads_, [&](std::size_t row, std::size_t end) {
                for (; row < end; ++row) weigh_row(point, set_.rows[first + row], panels, row);
            });
            parallel_for(panel_count * panel_count, threads_, [&](std::size_t task) {
                add_products(panels, rows, task / panel_count, task % panel_count, sums);
            });
        }
        return sums;
    }

    /// About half as many measurements as a Hessian and its factors cost.
    [[nodiscard]] std::size_t hessian_interval() const {
        return 8 + (size_ + size_ * size_ / set_.size()) / 20;
    }

private:
    /// Spreads the values and a 1 over a row of the panels, scaled so that their products with each
    /// other are their share of the Hessian.
    void weigh_row(const std::vector<float>& point, const float* values, std::span<Matrix> panels,
                   std::size_t row) const {
        const double probability =
            to_probability(dot({values, set_.columns}, point.data()) + point.back());
        // The floor keeps products from being subnormal, which is slow.
        const float scale =
            std::sqrt(std::max(probability * (1 - probability), 1e-9) / set_.size());
        for (std::size_t first = 0; first < set_.columns; first += panel_width) {
            std::transform(values + first, values + std::min(first + panel_width, set_.columns),
                           panels[first / panel_width].row(row).begin(),
                           [scale](float value) { return value * scale; });
        }
        panels.back().row(row)[set_.columns % panel_width] = scale;
    }

    /// Adds to one square of `sums`, unless it lies above the diagonal.
    void add_products(std::span<const Matrix> panels, std::size_t rows, std::size_t down,
                      std::size_t across, std::vector<float>& sums) const {
        if (across > down) return;
        const std::size_t height = std::min(panel_width, size_ - down * panel_width);
        const std::size_t width = std::min(panel_width, size_ - across * panel_width);
        std::array<float, panel_width * panel_width> square{};
        multiply({panels[down].values.data(), height, rows, 1, panel_width},
                 panels[across].values.data(), square.data());
        for (std::size_t row = 0; row < height; ++row) {
            add_scaled({&sums[(down * panel_width + row) * size_ + across * panel_width], width}, 1,
                       &square[row * panel_width]);
        }
    }

    const TrainingSet& set_;
    std::size_t size_;
    int threads_;
};

class Logistic final : public Predictor {
public:
    Logistic(const Weights& weights, std::size_t columns)
        : slopes_(checked_array<float>(weights, "slopes", columns)),
          intercept_(checked_array<float>(weights, "intercept", 1).front()) {}

    [[nodiscard]] std::vector<float> predict(const Matrix& features, int threads) const override {
        return score_rows(features, threads, [&](const float* row) {
            // In doubles, which no product of floats overflows.
            return to_probability(std::transform_reduce(slopes_.begin(), slopes_.end(), row,
                                                        intercept_, std::plus{},
                                                        std::multiplies<double>{}));
        });
    }

private:
    std::vector<float> slopes_;
    double intercept_;
};

}  // namespace

Weights fit_logistic(const TrainingSet& set, const FitOptions& options) {
    const Loss loss(set, options.threads);
    const ConvexProblem problem{.measure = std::bind_front(&Loss::measure, &loss),
                                .hessian = std::bind_front(&Loss::hessian, &loss),
                                .hessian_interval = loss.hessian_interval(),
                                .tolerance = 1e-4F};
    std::vector<float> start(set.columns);
    start.push_back(to_log_odds(set.mean_target()));
    const std::vector<float> best = minimize(problem, std::move(start), options.progress);
    return {{"slopes", std::vector(best.begin(), best.end() - 1)},
            {"intercept", std::vector{best.back()}}};
}

std::unique_ptr<Predictor> logistic_predictor(const Weights& weights, std::size_t columns) {
    return std::make_unique<Logistic>(weights, columns);
}

}  // namespace keyreel::learn
