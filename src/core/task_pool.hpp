#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <stop_token>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

namespace keyreel {

/// Threads that run tasks as those come. Destroying it waits for the tasks under way, and drops
/// the rest.
class TaskPool {
public:
    explicit TaskPool(int threads);
    ~TaskPool();

    /// Waits while there is a task in line for each thread, which bounds what tasks hold.
    template <class Task, class Result = std::invoke_result_t<Task>>
    [[nodiscard]] std::future<Result> submit(Task task) {
        std::packaged_task<Result()> packaged(std::move(task));
        std::future<Result> result = packaged.get_future();
        enqueue(std::packaged_task<void()>(std::move(packaged)));
        return result;
    }

private:
    void enqueue(std::packaged_task<void()> task);
    void serve(const std::stop_token& stop);

    std::mutex mutex_;
    std::condition_variable_any has_task_;
    std::condition_variable has_room_;
    std::deque<std::packaged_task<void()>> line_;
    std::vector<std::jthread> threads_;  ///< Last, so that they end first.
};

}  // namespace keyreel
