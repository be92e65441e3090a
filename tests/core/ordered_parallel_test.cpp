#include "core/ordered_parallel.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <numeric>
#include <random>
#include <stdexcept>

namespace keyreel {
namespace {

TEST(OrderedParallel, KeepsTheOrderAndTheBudget) {
    constexpr std::size_t budget = 40;
    std::mt19937 random(1);
    for (int workers = 1; workers <= 6; ++workers) {
        std::vector<int> ends(60);
        for (int& count : ends) count = static_cast<int>(random() % 100);
        std::partial_sum(ends.begin(), ends.end(), ends.begin());

        std::atomic<int> waiting = 0;
        int most_waiting = 0;
        int expected = 0;
        OrderedParallel<int> parallel(ends.size(), budget);
        parallel.run(
            workers,
            [&](int, std::size_t task) {
                for (int item = task == 0 ? 0 : ends[task - 1]; item < ends[task]; ++item) {
                    ++waiting;
                    parallel.emit(task, item, 1);
                }
            },
            [&](int item) {
                most_waiting = std::max(most_waiting, waiting--);
                EXPECT_EQ(item, expected++);
            },
            [] {});
        EXPECT_EQ(expected, ends.back());
        EXPECT_LE(most_waiting, 3 * budget);
    }
}

TEST(OrderedParallel, AFailureOnEitherSideStopsAll) {
    for (const bool in_worker : {true, false}) {
        OrderedParallel<std::size_t> parallel(1'000'000'000, 10);
        const auto produce = [&](int, std::size_t task) {
            if (in_worker && task == 50) throw std::range_error("worker");
            parallel.emit(task, task, 1);
        };
        const auto consume = [&](std::size_t item) {
            if (!in_worker && item == 50) throw std::range_error("caller");
        };
        EXPECT_THROW(parallel.run(3, produce, consume, [] {}), std::range_error);
    }
}

}  // namespace
}  // namespace keyreel
