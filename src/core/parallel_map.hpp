#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/parallel_for.hpp"
#include "core/progress.hpp"
#include "core/threads.hpp"

namespace keyreel {

/// `work(0)` to `work(count - 1)`, computed on the threads that `run` allows, as one stage of its
/// progress. Throws Cancelled, and what `work` throws.
template <class Work, class Item = std::invoke_result_t<Work, std::size_t>>
[[nodiscard]] std::vector<Item> parallel_map(std::size_t count, const RunOptions& run,
                                             std::string_view stage, Work work) {
    std::vector<Item> items(count);
    Progress progress(run, stage);
    parallel_for(
        count, thread_count(run.threads), [&](std::size_t task) { items[task] = work(task); },
        [&](double done) { progress.update(done); });
    return items;
}

}  // namespace keyreel
