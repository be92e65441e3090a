#pragma once

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace keyreel {

/// Runs numbered tasks on worker threads and hands what they emit to the calling thread, in task
/// order. So the outcome doesn't depend on the number of workers. Use an instance once.
template <class Item>
class OrderedParallel {
public:
    /// Workers pause while emitted items that hold more than `budget` bytes wait their turn.
    OrderedParallel(std::size_t tasks, std::size_t budget) : task_count_(tasks), budget_(budget) {}

    /// Calls `produce(worker, task)` for each task, `consume(Item&&)` for each item, and `tick()`
    /// at least 20 times a second. The first exception from any of them stops all and is passed on.
    template <class Produce, class Consume, class Tick>
    void run(int workers, Produce produce, Consume consume, Tick tick) {
        {
            std::vector<std::jthread> threads;
            guarded([&] {
                for (int worker = 0; worker < workers; ++worker) {
                    threads.emplace_back([&, worker] { guarded([&] { work(worker, produce); }); });
                }
                for (std::vector<Item> items; take(items); items.clear()) {
                    for (Item& item : items) consume(std::move(item));
                    tick();
                }
            });
        }
        if (failure_) std::rethrow_exception(failure_);
    }

    /// For `produce`: passes on an item that holds about `bytes`.
    void emit(std::size_t task, Item item, std::size_t bytes) {
        std::unique_lock lock(mutex_);
        Queue& queue = queues_[task - head_];
        queue.items.push_back(std::move(item));
        queue.bytes += bytes;
        waiting_bytes_ += bytes;
        if (task == head_ && worth_waking_for(queue)) ready_.notify_one();
        // The task whose turn it is waits only for its own items, or nothing would move.
        room_.wait(lock, [&] {
            return failure_ ||
                   (task == head_ ? queue.bytes <= budget_ / 4 : waiting_bytes_ <= budget_);
        });
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    struct Queue {
        std::vector<Item> items;
        std::size_t bytes = 0;
        bool finished = false;
    };

    /// Waking the caller for every small item would cost more than making it.
    [[nodiscard]] bool worth_waking_for(const Queue& queue) const {
        return queue.finished || queue.items.size() >= 64 || queue.bytes > budget_ / 16;
    }

    template <class Work>
    void guarded(Work action) {
        try {
            action();
        } catch (...) {
            const std::scoped_lock lock(mutex_);
            if (!failure_) failure_ = std::current_exception();
            room_.notify_all();
            ready_.notify_one();
        }
    }

    template <class Produce>
    void work(int worker, Produce& produce) {
        std::unique_lock lock(mutex_);
        while (!failure_ && head_ + queues_.size() < task_count_) {
            const std::size_t task = head_ + queues_.size();
            Queue& queue = queues_.emplace_back();
            lock.unlock();
            produce(worker, task);
            lock.lock();
            queue.finished = true;
            if (task == head_) ready_.notify_one();
        }
    }

    /// Moves out the items whose turn it is, which may be none. False when all is over.
    bool take(std::vector<Item>& items) {
        std::unique_lock lock(mutex_);
        if (head_ == task_count_) return false;
        ready_.wait_for(lock, std::chrono::milliseconds(50), [&] {
            return failure_ || (!queues_.empty() && worth_waking_for(queues_.front()));
        });
        if (!queues_.empty()) {
            Queue& queue = queues_.front();
            items.swap(queue.items);
            waiting_bytes_ -= std::exchange(queue.bytes, 0);
            if (queue.finished) {
                queues_.pop_front();
                ++head_;
            }
            room_.notify_all();
        }
        return !failure_;
    }

    std::size_t task_count_;
    std::size_t budget_;
    std::mutex mutex_;
    std::condition_variable ready_;
    std::condition_variable room_;
    std::deque<Queue> queues_;  ///< Of the started tasks from `head_` on.
    std::size_t head_ = 0;
    std::size_t waiting_bytes_ = 0;
    std::exception_ptr failure_;
};

}  // namespace keyreel
