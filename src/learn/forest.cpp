#include "learn/forest.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel_for.hpp"
#include "learn/tree_growing.hpp"

namespace keyreel::learn {
namespace {

/// Rows that are drawn from together.
using Stratum = std::vector<std::uint32_t>;

/// Trees are grown in full, except where that would fill the model with a leaf for every row.
std::size_t least_split(const TrainingSet& set, std::size_t draws) {
    const bool graded =
        std::ranges::any_of(set.targets, [](float target) { return target > 0 && target < 1; });
    return std::max<std::size_t>(graded ? 6 : 2, draws / 16'384);
}

/// Each tree draws equally from all `strata`, none of which is empty.
Weights fit_bagged(const TrainingSet& set, std::span<const Stratum> strata, std::size_t tree_count,
                   const FitOptions& options) {
    const std::size_t quota = std::ranges::min_element(strata, {}, &Stratum::size)->size();
    const TreeRules rules{.columns_tried = static_cast<std::size_t>(std::sqrt(set.columns)),
                          .least_split = least_split(set, quota * strata.size())};
    const auto nothing_done_yet = [&](double) {
        if (options.progress) options.progress(0);
    };
    // With only a few columns, coarse bins would leave many rows that no split can part.
    const std::size_t bin_limit = std::max<std::size_t>(256, 4096 / set.columns);
    const auto columns = bin_columns(set, bin_limit, options.threads, nothing_done_yet);

    std::vector<std::uint64_t> seeds(tree_count);
    std::ranges::generate(seeds, std::mt19937_64(options.seed));
    std::vector<Tree> trees(tree_count);
    const auto grow = [&](std::size_t tree) {
        std::mt19937_64 random(seeds[tree]);
        std::vector<std::uint32_t> draws(set.size());
        for (const Stratum& rows : strata) {
            for (std::size_t i = 0; i < quota; ++i) ++draws[rows[draw_below(rows.size(), random)]];
        }
        trees[tree] = grow_tree(set, columns, draws, rules, random);
    };
    parallel_for(tree_count, options.threads, grow, options.progress);
    return to_weights(trees);
}

}  // namespace

Weights fit_tree(const TrainingSet& set, const FitOptions& options) {
    // No other tree evens out this one's thresholds, so they are as fine as bins allow.
    const auto columns = bin_columns(set, 65'536, options.threads, options.progress);
    const TreeRules rules{
        .impurity = Impurity::entropy, .columns_tried = set.columns, .depth_limit = 6};
    std::mt19937_64 random(options.seed);
    const std::vector<std::uint32_t> once_each(set.size(), 1);
    const Tree tree = grow_tree(set, columns, once_each, rules, random);
    return to_weights({&tree, 1});
}

Weights fit_forest(const TrainingSet& set, const FitOptions& options) {
    Stratum all(set.size());
    std::iota(all.begin(), all.end(), 0);
    return fit_bagged(set, {&all, 1}, 128, options);
}

Weights fit_balanced_forest(const TrainingSet& set, const FitOptions& options) {
    std::vector<Stratum> classes(2);
    for (std::uint32_t row = 0; row < set.size(); ++row) {
        classes[set.targets[row] >= 0.5F ? 1 : 0].push_back(row);
    }
    std::erase(classes, Stratum{});
    return fit_bagged(set, classes, 400, options);
}

}  // namespace keyreel::learn
