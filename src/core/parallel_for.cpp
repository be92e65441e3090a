#include "core/parallel_for.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace keyreel {

void parallel_for(std::size_t tasks, int threads, const std::function<void(std::size_t)>& work,
                  const std::function<void(double)>& progress) {
    std::atomic<std::size_t> next = 0;
    std::atomic<std::size_t> done = 0;
    const auto take_tasks = [&](bool reports) {
        try {
            for (std::size_t task = next++; task < tasks; task = next++) {
                work(task);
                const double share = static_cast<double>(++done) / tasks;
                if (reports && progress) progress(share);
            }
        } catch (...) {
            next = tasks;
            throw;
        }
    };
    std::vector<std::future<void>> others;  // Their destructors wait.
    for (std::size_t thread = 1; thread < std::min<std::size_t>(threads, tasks); ++thread) {
        others.push_back(std::async(std::launch::async, take_tasks, false));
    }
    take_tasks(true);
    for (std::future<void>& other : others) other.get();
    if (progress) progress(1);
}

void parallel_blocks(std::size_t count, std::size_t block_size, int threads,
                     const std::function<void(std::size_t, std::size_t)>& work,
                     const std::function<void(double)>& progress) {
    const auto work_on_block = [&](std::size_t block) {
        work(block * block_size, std::min(count, (block + 1) * block_size));
    };
    parallel_for(block_count(count, block_size), threads, work_on_block, progress);
}

}  // namespace keyreel
