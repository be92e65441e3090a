#include "core/task_pool.hpp"

namespace keyreel {

TaskPool::TaskPool(int threads) {
    for (int thread = 0; thread < threads; ++thread) {
        threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
    }
}

TaskPool::~TaskPool() {
    const std::scoped_lock lock(mutex_);
    line_.clear();
}

void TaskPool::enqueue(std::packaged_task<void()> task) {
    std::unique_lock lock(mutex_);
    has_room_.wait(lock, [&] { return line_.size() < threads_.size(); });
    line_.push_back(std::move(task));
    has_task_.notify_one();
}

void TaskPool::serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (has_task_.wait(lock, stop, [&] { return !line_.empty(); })) {
        std::packaged_task<void()> task = std::move(line_.front());
        line_.pop_front();
        has_room_.notify_one();
        lock.unlock();
        task();
        lock.lock();
    }
}

}  // namespace keyreel
