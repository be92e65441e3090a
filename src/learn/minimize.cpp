#include "learn/minimize.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <optional>
#include <ranges>

#include "learn/kernels.hpp"

namespace keyreel::learn {
namespace {

using Vector = std::vector<float>;

constexpr std::size_t step_limit = 1000;
constexpr std::size_t remembered_steps = 20;

Vector plus_scaled(Vector sums, float factor, const Vector& terms) {
    add_scaled(sums, factor, terms.data());
    return sums;
}

float steepest(const Vector& gradient) {
    return std::abs(std::ranges::max(gradient, {}, [](float slope) { return std::abs(slope); }));
}

/// Solves for a symmetric matrix, damped so that it stays positive definite despite rounding.
class Cholesky {
public:
    Cholesky() = default;  ///< Of the identity.

    Cholesky(Vector matrix, std::size_t size) : size_(size), lower_(std::move(matrix)) {
        for (std::size_t i = 0; i < size; ++i) {
            const std::span<float> row(&lower_[i * size], i);
            substitute(row);
            float& diagonal = lower_[i * size + i];
            const float damping = 1e-4F * diagonal + 1e-12F;
            diagonal = std::sqrt(std::max(diagonal - dot(row, row.data()), 0.0F) + damping);
        }
    }

    [[nodiscard]] Vector solve(Vector values) const {
        substitute({values.data(), size_});
        for (std::size_t i = size_; i-- > 0;) {
            values[i] /= lower_[i * size_ + i];
            add_scaled({values.data(), i}, -values[i], &lower_[i * size_]);
        }
        return values;
    }

private:
    /// Solves for as many of the factor's first rows as there are values.
    void substitute(std::span<float> values) const {
        for (std::size_t i = 0; i < values.size(); ++i) {
            const float* row = &lower_[i * size_];
            values[i] = (values[i] - dot(values.first(i), row)) / row[i];
        }
    }

    std::size_t size_ = 0;
    Vector lower_;
};

/// What a Hessian, and the steps taken since, tell of a function's curvature.
class Curvature {
public:
    explicit Curvature(Cholesky hessian = {}) : hessian_(std::move(hessian)) {}

    void remember(const Measurement& from, const Measurement& to) {
        Step step{plus_scaled(to.point, -1, from.point),
                  plus_scaled(to.gradient, -1, from.gradient)};
        step.bend = dot(step.move, step.change.data());
        if (step.bend <= 0) return;
        scale_ = step.bend / dot(step.change, hessian_.solve(step.change).data());
        steps_.push_back(std::move(step));
        if (steps_.size() > remembered_steps) steps_.pop_front();
    }

    /// The move from the expected minimum to where the function has this gradient.
    [[nodiscard]] Vector ascent(Vector gradient) const {
        Vector shares;
        for (const Step& step : steps_ | std::views::reverse) {
            shares.push_back(dot(step.move, gradient.data()) / step.bend);
            add_scaled(gradient, -shares.back(), step.change.data());
        }
        Vector move = hessian_.solve(std::move(gradient));
        for (float& value : move) value *= scale_;
        for (const Step& step : steps_) {
            const float share = shares.back() - dot(step.change, move.data()) / step.bend;
            add_scaled(move, share, step.move.data());
            shares.pop_back();
        }
        return move;
    }

private:
    struct Step {
        Vector move;
        Vector change;  ///< Of the gradient.
        float bend = 0;
    };

    Cholesky hessian_;
    float scale_ = 1;
    std::deque<Step> steps_;
};

/// Moves against `ascent`, ever less far, until the function falls by enough.
std::optional<Measurement> descend(const ConvexProblem& problem, const Measurement& from,
                                   const Vector& ascent) {
    const double slope = dot(from.gradient, ascent.data());
    double length = 1;
    for (int attempt = 0; attempt < 30 && slope > 0; ++attempt) {
        Measurement to = problem.measure(plus_scaled(from.point, -length, ascent));
        const double fall = from.value - to.value;
        if (fall >= 1e-4 * length * slope) return to;
        const double parabola_bottom = length * slope / (2 * (length * slope - fall));
        length *= std::fmax(parabola_bottom, 0.1);
    }
    return std::nullopt;
}

}  // namespace

Vector minimize(const ConvexProblem& problem, Vector start,
                const std::function<void(double)>& progress) {
    Measurement here = problem.measure(std::move(start));
    const double way = std::log(steepest(here.gradient) / problem.tolerance);
    double done = 0;
    Curvature curvature;
    for (std::size_t step = 1; step <= step_limit; ++step) {
        const double left = std::log(steepest(here.gradient) / problem.tolerance);
        if (left <= 0) break;
        done = std::max(done, 1 - left / way);
        if (progress) progress(done);
        if (step % problem.hessian_interval == 0) {
            curvature = Curvature({problem.hessian(here.point), here.point.size()});
        }
        std::optional<Measurement> next = descend(problem, here, curvature.ascent(here.gradient));
        if (!next) break;
        curvature.remember(here, *next);
        here = std::move(*next);
    }
    return std::move(here.point);
}

}  // namespace keyreel::learn
