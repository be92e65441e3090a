#include "core/parallel_for.hpp"

#include <gtest/gtest.h>

#include <stdexcept>
#include <vector>

namespace keyreel {
namespace {

TEST(ParallelFor, BlocksCoverEachItemOnce) {
    for (const std::size_t count : {0, 1, 7, 100}) {
        std::vector<int> visits(count);
        parallel_blocks(count, 7, 3, [&](std::size_t item, std::size_t end) {
            for (; item < end; ++item) ++visits.at(item);
        });
        EXPECT_EQ(visits, std::vector(count, 1));
    }
}

TEST(ParallelFor, PassesOnTheFailureOfAnyTask) {
    for (std::size_t failing = 0; failing < 20; ++failing) {
        const auto work = [&](std::size_t task) {
            if (task == failing) throw std::range_error("failed");
        };
        EXPECT_THROW(parallel_for(20, 4, work), std::range_error);
    }
}

}  // namespace
}  // namespace keyreel
