#pragma once

#include <cstddef>
#include <functional>

namespace keyreel {

/// Calls `work(task)` for each task below `tasks`, on up to `threads` threads that end with the
/// call. `progress`, if given, is told the share done, on the calling thread. The first exception
/// from either leaves the remaining tasks undone and is passed on.
void parallel_for(std::size_t tasks, int threads, const std::function<void(std::size_t)>& work,
                  const std::function<void(double)>& progress = {});

/// As `parallel_for`, over `count` items in blocks of `block_size`: calls `work(first, end)`.
void parallel_blocks(std::size_t count, std::size_t block_size, int threads,
                     const std::function<void(std::size_t, std::size_t)>& work,
                     const std::function<void(double)>& progress = {});

[[nodiscard]] constexpr std::size_t block_count(std::size_t count, std::size_t block_size) {
    return (count + block_size - 1) / block_size;
}

}  // namespace keyreel
