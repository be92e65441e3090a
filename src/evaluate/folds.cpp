#include "evaluate/folds.hpp"

#include <algorithm>
#include <iterator>
#include <random>
#include <set>

namespace keyreel::evaluate {
namespace {

constexpr std::size_t dealt_inner_folds = 4;

/// The videos that each inner fold of `outer[fold]` tests.
std::vector<std::vector<std::size_t>> inner_tests(std::span<const datasets::Split> outer,
                                                  std::size_t fold, std::uint64_t seed) {
    std::vector<std::vector<std::size_t>> tests;
    std::vector<std::size_t> all;
    for (std::size_t other = 0; other < outer.size(); ++other) {
        if (other == fold || outer[other].test.empty()) continue;
        std::ranges::copy(tests.emplace_back(outer[other].test), std::back_inserter(all));
    }
    if (tests.size() >= 2 && std::ranges::is_permutation(all, outer[fold].train)) return tests;
    tests.clear();
    for (const datasets::Split& split : deal_folds(outer[fold].train, dealt_inner_folds, seed)) {
        tests.push_back(split.test);
    }
    return tests;
}

}  // namespace

std::vector<datasets::Split> deal_folds(std::vector<std::size_t> videos, std::size_t folds,
                                        std::uint64_t seed) {
    std::vector<datasets::Split> splits(std::min(folds, videos.size()));
    std::ranges::shuffle(videos, std::mt19937_64(seed));
    for (std::size_t place = 0; place < videos.size(); ++place) {
        for (std::size_t fold = 0; fold < splits.size(); ++fold) {
            auto& side = place % splits.size() == fold ? splits[fold].test : splits[fold].train;
            side.push_back(videos[place]);
        }
    }
    return splits;
}

InnerFolds inner_folds(std::span<const datasets::Split> outer, std::uint64_t seed) {
    InnerFolds inner;
    for (std::size_t fold = 0; fold < outer.size(); ++fold) {
        std::vector<std::size_t>& places = inner.of_outer.emplace_back();
        for (const std::vector<std::size_t>& test : inner_tests(outer, fold, seed)) {
            std::set<std::size_t> tested(test.begin(), test.end());
            tested.insert(outer[fold].test.begin(), outer[fold].test.end());
            datasets::Split fit{outer[fold].train, {tested.begin(), tested.end()}};
            std::erase_if(fit.train, [&](std::size_t video) { return tested.contains(video); });
            std::ranges::sort(fit.train);
            const auto same = std::ranges::find_if(inner.fits, [&](const datasets::Split& other) {
                return other.train == fit.train && other.test == fit.test;
            });
            places.push_back(same - inner.fits.begin());
            if (same == inner.fits.end()) inner.fits.push_back(std::move(fit));
        }
    }
    return inner;
}

}  // namespace keyreel::evaluate
