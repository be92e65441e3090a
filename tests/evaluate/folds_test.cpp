#include "evaluate/folds.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

namespace keyreel::evaluate {
namespace {

TEST(Folds, TestEveryVideoOnceAndTrainOnAllTheOthers) {
    std::mt19937 random(1);
    for (int round = 0; round < 200; ++round) {
        std::vector<std::size_t> videos(2 + (random() % 30));
        std::iota(videos.begin(), videos.end(), 100);
        const std::size_t asked = 2 + (random() % 8);
        const auto splits = deal_folds(videos, asked, random());

        ASSERT_EQ(splits.size(), std::min(asked, videos.size()));
        std::vector<std::size_t> tested;
        for (auto [train, test] : splits) {
            EXPECT_LE(test.size() - (videos.size() / splits.size()), 1U);
            tested.insert(tested.end(), test.begin(), test.end());
            train.insert(train.end(), test.begin(), test.end());
            EXPECT_TRUE(std::ranges::is_permutation(train, videos));
        }
        EXPECT_TRUE(std::ranges::is_permutation(tested, videos));
    }
}

TEST(Folds, FollowTheSeed) {
    std::vector<std::size_t> videos(20);
    std::iota(videos.begin(), videos.end(), 0);
    EXPECT_EQ(deal_folds(videos, 5, 1).front().test, deal_folds(videos, 5, 1).front().test);
    EXPECT_NE(deal_folds(videos, 5, 1).front().test, deal_folds(videos, 5, 2).front().test);
}

TEST(InnerFolds, TestEachTrainingVideoOnceAndNeverLearnFromTheOuterTest) {
    std::mt19937 random(2);
    for (int round = 0; round < 100; ++round) {
        std::vector<std::size_t> videos(4 + (random() % 20));
        std::iota(videos.begin(), videos.end(), 0);
        auto outer = deal_folds(videos, 2 + (random() % 6), random());
        if (round % 4 == 0) outer.pop_back();
        const InnerFolds inner = inner_folds(outer, random());

        for (std::size_t fold = 0; fold < outer.size(); ++fold) {
            std::vector<std::size_t> tested;
            for (const std::size_t place : inner.of_outer[fold]) {
                auto [train, test] = inner.fits[place];
                const auto is_outer_test = [&](std::size_t video) {
                    return std::ranges::count(outer[fold].test, video) > 0;
                };
                EXPECT_EQ(std::erase_if(test, is_outer_test), outer[fold].test.size());
                EXPECT_FALSE(train.empty());
                tested.insert(tested.end(), test.begin(), test.end());
                train.insert(train.end(), test.begin(), test.end());
                EXPECT_TRUE(std::ranges::is_permutation(train, outer[fold].train));
            }
            EXPECT_TRUE(std::ranges::is_permutation(tested, outer[fold].train));
        }
    }
}

TEST(InnerFolds, OfFiveFoldsTakeTenFits) {
    std::vector<std::size_t> videos(23);
    std::iota(videos.begin(), videos.end(), 0);
    EXPECT_EQ(inner_folds(deal_folds(videos, 5, 1), 1).fits.size(), 10U);
}

}  // namespace
}  // namespace keyreel::evaluate
