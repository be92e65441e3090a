#include "evaluate/folds.hpp"

#include <algorithm>
#include <random>

namespace keyreel::evaluate {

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

}  // namespace keyreel::evaluate
