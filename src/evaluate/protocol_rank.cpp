// Kendall's tau-b and Spearman's rho over the label frames, against each person in turn.

#include <cmath>
#include <numeric>

#include "evaluate/scorer.hpp"

namespace keyreel::evaluate {
namespace {

/// The order that scores put the frames in. A level is a distinct score, from 0 for the lowest.
struct Ranking {
    Steps levels;
    std::vector<double> ranks;  ///< For each level: its frames' mean rank, less that of all.
    double rank_squares = 0;    ///< Summed over the frames.
    double unequal_pairs = 0;   ///< Of frames.

    explicit Ranking(const Steps& scores) {
        std::vector<double> values(scores.runs().size());
        std::ranges::transform(scores.runs(), values.begin(), &Steps::Run::value);
        std::ranges::sort(values);
        values.erase(std::ranges::unique(values).begin(), values.end());

        std::vector<double> counts(values.size());
        for (const auto [end, value] : scores.runs()) {
            const auto level = std::ranges::lower_bound(values, value) - values.begin();
            counts[level] += static_cast<double>(end - levels.frames());
            levels.extend(end, static_cast<double>(level));
        }
        double below = 0;
        for (const double count : counts) {
            const double rank = below + ((count - static_cast<double>(scores.frames())) / 2);
            ranks.push_back(rank);
            rank_squares += count * rank * rank;
            unequal_pairs += count * below;
            below += count;
        }
    }

    [[nodiscard]] bool is_constant() const { return ranks.size() < 2; }
};

/// Frames counted by level, in a Fenwick tree.
class Tally {
public:
    explicit Tally(std::size_t levels) : sums_(levels + 1) {}

    void add(std::size_t level, double frames) {
        total_ += frames;
        for (std::size_t i = level + 1; i < sums_.size(); i += i & -i) sums_[i] += frames;
    }

    /// The frames below `level`, less those above it.
    [[nodiscard]] double balance(std::size_t level) const {
        return below(level) - (total_ - below(level + 1));
    }

private:
    [[nodiscard]] double below(std::size_t level) const {
        double sum = 0;
        for (std::size_t i = level; i > 0; i -= i & -i) sum += sums_[i];
        return sum;
    }

    std::vector<double> sums_;
    double total_ = 0;
};

/// The contingency table of two rankings, without its empty cells. A cell may come in parts.
struct Table {
    struct Cell {
        std::size_t column = 0;
        double frames = 0;
    };
    std::vector<Cell> cells;
    std::vector<std::size_t> row_ends;

    Table(const Ranking& rows, const Ranking& columns) : row_ends(rows.ranks.size()) {
        // A counting sort: each row's size, then its start, and at last its end.
        walk_together(rows.levels, columns.levels, [&](auto, auto, double row, double) {
            ++row_ends[static_cast<std::size_t>(row)];
        });
        cells.resize(std::reduce(row_ends.begin(), row_ends.end()));
        std::exclusive_scan(row_ends.begin(), row_ends.end(), row_ends.begin(), std::size_t{0});
        walk_together(rows.levels, columns.levels,
                      [&](std::int64_t first, std::int64_t end, double row, double column) {
                          cells[row_ends[static_cast<std::size_t>(row)]++] = {
                              static_cast<std::size_t>(column), static_cast<double>(end - first)};
                      });
    }

    [[nodiscard]] std::span<const Cell> row(std::size_t level) const {
        const std::size_t first = level == 0 ? 0 : row_ends[level - 1];
        return std::span(cells).subspan(first, row_ends[level] - first);
    }
};

Figures correlate(const Ranking& a, const Ranking& b) {
    if (a.is_constant()) return {{0.0, 0.0}};
    const Table table(a, b);
    Tally lower_rows(b.ranks.size());
    double concordance = 0;  // Pairs of frames that both order alike, less those that they don't.
    double rank_products = 0;
    for (std::size_t level = 0; level < a.ranks.size(); ++level) {
        for (const auto [column, frames] : table.row(level)) {
            concordance += frames * lower_rows.balance(column);
            rank_products += frames * a.ranks[level] * b.ranks[column];
        }
        for (const auto [column, frames] : table.row(level)) lower_rows.add(column, frames);
    }
    return {{concordance / std::sqrt(a.unequal_pairs * b.unequal_pairs),
             rank_products / std::sqrt(a.rank_squares * b.rank_squares)}};
}

class RankScorer final : public Scorer {
public:
    RankScorer(const Panel& panel, std::vector<Ranking> people)
        : panel_(panel), people_(std::move(people)) {}

    [[nodiscard]] Figures score(const Prediction& prediction) const override {
        if (prediction.scores.values.empty()) return std::nullopt;
        const Ranking ranking(panel_.align(prediction.times, prediction.scores.values));
        MeanFigures mean;
        for (const Ranking& person : people_) mean.add(correlate(ranking, person));
        return mean.get();
    }

    [[nodiscard]] Figures score_people() const override {
        return mean_over_pairs(people_, correlate);
    }

private:
    const Panel& panel_;
    std::vector<Ranking> people_;
};

}  // namespace

std::unique_ptr<Scorer> make_rank_scorer(const Panel& panel) {
    std::vector<Ranking> people(panel.labels.begin(), panel.labels.end());
    std::erase_if(people, [](const Ranking& person) { return person.is_constant(); });
    return people.empty() ? nullptr : std::make_unique<RankScorer>(panel, std::move(people));
}

}  // namespace keyreel::evaluate
