#include "learn/stepwise.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "learn/statistics.hpp"

namespace keyreel::learn {
namespace {

constexpr double p_to_enter = 0.05;
constexpr double p_to_remove = 0.10;

/// A column of which the model leaves less than this share unexplained holds only rounding errors.
constexpr double tolerance = 1e-9;

/// A column, and the residual sum of squares once it has entered or left.
struct Move {
    std::size_t column = 0;
    double residual = 0;
};

/// A least-squares fit that takes in or gives up a column by one sweep of the scatter matrix,
/// without looking at the rows again (Efroymson's method).
class Regression {
public:
    explicit Regression(Scatter scatter)
        : swept_(std::move(scatter)), target_(swept_.size - 1), inside_(target_) {
        for (std::size_t column = 0; column <= target_; ++column) {
            negligible_.push_back(tolerance * swept_.at(column, column));
        }
    }

    /// Of the columns inside the model, or else of those outside, the one whose move fits best.
    [[nodiscard]] std::optional<Move> best_move(bool inside) const {
        std::optional<Move> best;
        for (std::size_t column = 0; column < target_; ++column) {
            const double pivot = swept_.at(column, column);
            if (inside_[column] != inside || (!inside && pivot <= negligible_[column])) continue;
            const double shared = swept_.at(column, target_);
            const double after = residual() - shared * shared / pivot;
            if (!best || after < best->residual) best = {column, after};
        }
        return best;
    }

    /// Removes the weakest column or else enters the strongest. False if the tests allow neither.
    bool step() {
        const auto weakest = best_move(true);
        if (weakest && p_value(residual(), weakest->residual, freedom()) > p_to_remove) {
            sweep(weakest->column);
            return true;
        }
        const auto strongest = best_move(false);
        if (strongest && freedom() > 1 &&
            p_value(strongest->residual, residual(), freedom() - 1) < p_to_enter) {
            sweep(strongest->column);
            return true;
        }
        return false;
    }

    [[nodiscard]] std::vector<std::int32_t> selected() const {
        std::vector<std::int32_t> columns;
        for (std::size_t column = 0; column < target_; ++column) {
            if (inside_[column]) columns.push_back(static_cast<std::int32_t>(column));
        }
        return columns;
    }

private:
    [[nodiscard]] double residual() const { return swept_.at(target_, target_); }

    [[nodiscard]] std::size_t freedom() const {
        return swept_.observations - 1 - std::ranges::count(inside_, true);
    }

    [[nodiscard]] double p_value(double with, double without, std::size_t degrees) const {
        const bool exact_without = without <= negligible_[target_];
        return exact_without ? 1 : term_p_value(with / without, degrees);
    }

    /// The symmetric sweep, which leaves a negative pivot for a column that is inside.
    void sweep(std::size_t moved) {
        const std::vector<double> old(&swept_.at(moved, 0), &swept_.at(moved, 0) + swept_.size);
        const double pivot = old[moved];
        for (std::size_t row = 0; row < swept_.size; ++row) {
            const double factor = old[row] / pivot;
            for (std::size_t column = 0; column < swept_.size; ++column) {
                swept_.at(row, column) -= factor * old[column];
            }
        }
        for (std::size_t other = 0; other < swept_.size; ++other) {
            swept_.at(other, moved) = swept_.at(moved, other) = old[other] / std::abs(pivot);
        }
        swept_.at(moved, moved) = -1 / pivot;
        inside_[moved].flip();
    }

    Scatter swept_;
    std::size_t target_;  ///< The targets' index in `swept_`, after all columns.
    std::vector<bool> inside_;
    std::vector<double> negligible_;  ///< For each column, and the targets: a sum of squares.
};

}  // namespace

std::vector<std::int32_t> select_stepwise(std::span<const Example> examples) {
    Regression regression(scatter_of(examples));
    const Move best_alone = regression.best_move(false).value_or(Move{});
    // Entering is harder than staying, so only rounding errors could make the steps go in circles.
    std::size_t steps_left = 10 * examples.front().features.columns;
    while (steps_left > 0 && regression.step()) --steps_left;

    std::vector<std::int32_t> columns = regression.selected();
    if (columns.empty()) columns.push_back(static_cast<std::int32_t>(best_alone.column));
    return columns;
}

}  // namespace keyreel::learn
