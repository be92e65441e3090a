#include "learn/tree_growing.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "core/parallel_for.hpp"

namespace keyreel::learn {
namespace {

struct Tally {
    float weight = 0;
    float sum = 0;  ///< Of weighted targets.
};

struct Sample {
    std::uint32_t row = 0;
    Tally tally;
};

struct Split {
    float gain = 0;
    std::int32_t column = 0;
    Bin last_left = 0;
    Bin first_right = 0;
};

/// Finds the best split of a node in one column after another. Most nodes are small, so its cost
/// follows the bins that they occupy.
class Histogram {
public:
    Histogram(std::span<const BinnedColumn> columns, Impurity impurity)
        : columns_(columns),
          impurity_(impurity),
          tallies_(std::ranges::max_element(columns, {}, &BinnedColumn::bin_count)->bin_count),
          occupied_(block_count(tallies_.size(), word_bits)),
          bins_(tallies_.size()),
          weights_(tallies_.size() + panel_width),
          sums_(weights_.size()),
          gains_(weights_.size()) {}

    void improve(std::optional<Split>& best, std::span<const Sample> samples, std::int32_t column) {
        fill(samples, columns_[column].bins.data());
        const std::size_t count = drain(columns_[column].bin_count);
        if (count < 2) return;
        const float gain =
            rate_cuts(impurity_, weights_.data(), sums_.data(), count, gains_.data());
        if (best && gain <= best->gain) return;
        const std::size_t cut = std::find(gains_.data(), &gains_[count - 2], gain) - gains_.data();
        best = {gain, column, bins_[cut], bins_[cut + 1]};
    }

private:
    static constexpr std::size_t word_bits = 64;

    void fill(std::span<const Sample> samples, const Bin* bins) {
        Tally* const tallies = tallies_.data();
        std::uint64_t* const occupied = occupied_.data();
        for (const Sample& sample : samples) {
            const Bin bin = bins[sample.row];
            tallies[bin] = {tallies[bin].weight + sample.tally.weight,
                            tallies[bin].sum + sample.tally.sum};
            occupied[bin / word_bits] |= std::uint64_t{1} << (bin % word_bits);
        }
    }

    /// Empties the tallies into running totals over the occupied bins, and counts those.
    std::size_t drain(std::size_t bin_count) {
        std::size_t count = 0;
        double weight = 0;
        double sum = 0;
        for (std::size_t word = 0; word * word_bits < bin_count; ++word) {
            for (auto bits = std::exchange(occupied_[word], 0); bits != 0; bits &= bits - 1) {
                const Bin bin = word * word_bits + std::countr_zero(bits);
                const Tally tally = std::exchange(tallies_[bin], {});
                bins_[count] = bin;
                weights_[count] = weight += tally.weight;
                sums_[count++] = sum += tally.sum;
            }
        }
        return count;
    }

    std::span<const BinnedColumn> columns_;
    Impurity impurity_;
    std::vector<Tally> tallies_;           ///< For each bin.
    std::vector<std::uint64_t> occupied_;  ///< A bit for each bin.
    std::vector<Bin> bins_;                ///< This and the rest: for each occupied bin.
    std::vector<float> weights_;
    std::vector<float> sums_;
    std::vector<float> gains_;
};

class Grower {
public:
    Grower(const TrainingSet& set, std::span<const BinnedColumn> columns, const TreeRules& rules,
           std::mt19937_64& random)
        : set_(set),
          columns_(columns),
          rules_(rules),
          random_(random),
          histogram_(columns, rules.impurity),
          deck_(columns.size()) {
        std::iota(deck_.begin(), deck_.end(), 0);
    }

    Tree grow(std::span<Sample> all) {
        struct Branch {
            std::span<Sample> samples;
            int depth;
        };
        Tree tree;
        right_side_.resize(all.size());
        for (std::vector<Branch> waiting{{all, 0}}; !waiting.empty();) {
            const auto [samples, depth] = waiting.back();
            waiting.pop_back();
            const std::optional<Split> split =
                depth < rules_.depth_limit ? best_split(samples) : std::nullopt;
            if (!split) {
                tree.push_back({.value = mean_target(samples)});
                continue;
            }
            tree.push_back({split->column, threshold(samples, *split)});
            const std::size_t left = partition(samples, *split);
            waiting.push_back({samples.subspan(left), depth + 1});
            waiting.push_back({samples.first(left), depth + 1});
        }
        return tree;
    }

private:
    static float mean_target(std::span<const Sample> samples) {
        double weight = 0;
        double sum = 0;
        for (const Sample& sample : samples) {
            weight += sample.tally.weight;
            sum += sample.tally.sum;
        }
        return sum / weight;
    }

    std::optional<Split> best_split(std::span<const Sample> samples) {
        const auto agrees = [&](const Sample& sample) {
            return set_.targets[sample.row] == set_.targets[samples.front().row];
        };
        std::optional<Split> best;
        if (samples.size() < rules_.least_split || std::ranges::all_of(samples, agrees))
            return best;
        for (std::size_t at = 0; at < deck_.size() && (at < rules_.columns_tried || !best); ++at) {
            std::swap(deck_[at], deck_[at + draw_below(deck_.size() - at, random_)]);
            histogram_.improve(best, samples, deck_[at]);
        }
        return best;
    }

    [[nodiscard]] float threshold(std::span<const Sample> samples, const Split& split) const {
        float low = std::numeric_limits<float>::lowest();
        float high = std::numeric_limits<float>::max();
        for (const Sample& sample : samples) {
            const Bin bin = columns_[split.column].bins[sample.row];
            if (bin == split.last_left) low = std::max(low, set_.rows[sample.row][split.column]);
            if (bin == split.first_right)
                high = std::min(high, set_.rows[sample.row][split.column]);
        }
        return std::nextafter(std::midpoint(low, high), high);  // The middle itself goes left.
    }

    /// Puts the left side first, and returns its size. Rows stay in order, which suits the cache.
    std::size_t partition(std::span<Sample> samples, const Split& split) {
        const Bin* bins = columns_[split.column].bins.data();
        std::size_t left = 0;
        std::size_t right = 0;
        for (const Sample sample : samples) {
            const bool goes_left = bins[sample.row] <= split.last_left;
            samples[left] = right_side_[right] = sample;
            left += goes_left;
            right += !goes_left;
        }
        std::copy_n(right_side_.begin(), right, samples.begin() + left);
        return left;
    }

    const TrainingSet& set_;
    std::span<const BinnedColumn> columns_;
    const TreeRules& rules_;
    std::mt19937_64& random_;
    Histogram histogram_;
    std::vector<std::int32_t> deck_;  ///< The columns, shuffled as far as they are drawn.
    std::vector<Sample> right_side_;
};

}  // namespace

Tree grow_tree(const TrainingSet& set, std::span<const BinnedColumn> columns,
               std::span<const std::uint32_t> draws, const TreeRules& rules,
               std::mt19937_64& random) {
    std::vector<Sample> samples;
    for (std::uint32_t row = 0; row < draws.size(); ++row) {
        const auto weight = static_cast<float>(draws[row]);
        if (weight > 0) samples.push_back({row, {weight, weight * set.targets[row]}});
    }
    return Grower(set, columns, rules, random).grow(samples);
}

}  // namespace keyreel::learn
