#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <future>
#include <span>
#include <utility>
#include <vector>

#include "core/task_pool.hpp"
#include "keyreel/image.hpp"

namespace keyreel::methods {

/// Has a stream of pictures measured on a pool's threads, a few of one size at a time. The stream
/// alone decides which share a batch, so no result depends on the threads. A picture that equals
/// the one before it is not measured again.
template <class Result>
class PictureBatches {
public:
    /// Gives a result for each picture. `before` came before them, or is empty.
    using Measure =
        std::function<std::vector<Result>(const Image& before, std::span<const Image> pictures)>;

    /// Gets every frame's result in order, on the thread that adds them.
    using Take = std::function<void(std::int64_t frame, const Result&, bool is_repeat)>;

    /// What `measure` refers to must outlive the pool.
    PictureBatches(TaskPool& pool, std::size_t batch_size, Measure measure, Take take)
        : pool_(pool),
          batch_size_(batch_size),
          measure_(std::move(measure)),
          take_(std::move(take)) {}

    /// Waits if the pool has no room. Passes on what `measure` threw.
    void add(std::int64_t frame, const Image& picture) {
        if (!pictures_.empty()) {
            const Image& last = pictures_.back();
            const bool fits = last.width == picture.width && last.height == picture.height;
            if (fits && last.pixels == picture.pixels) return frames_.back().push_back(frame);
            if (!fits || pictures_.size() == batch_size_) flush();
        }
        pictures_.push_back(picture);
        frames_.push_back({frame});
    }

    /// Starts on the pictures that wait for their batch to fill.
    void flush() {
        if (pictures_.empty()) return;
        Image before = std::exchange(before_, pictures_.back());
        auto results = pool_.submit(
            [measure = measure_, before = std::move(before),
             pictures = std::exchange(pictures_, {})] { return measure(before, pictures); });
        started_.push_back({std::exchange(frames_, {}), std::move(results)});
        while (!started_.empty() && started_.front().is_done()) take_oldest();
    }

    /// Waits until every result has been taken.
    void finish() {
        flush();
        while (!started_.empty()) take_oldest();
    }

private:
    /// For each picture, the frames that show it.
    using Frames = std::vector<std::vector<std::int64_t>>;

    struct Started {
        Frames frames;
        std::future<std::vector<Result>> results;

        [[nodiscard]] bool is_done() const {
            return results.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
        }
    };

    void take_oldest() {
        Started oldest = std::move(started_.front());
        started_.pop_front();
        const std::vector<Result> results = oldest.results.get();
        for (std::size_t i = 0; i < results.size(); ++i) {
            for (const std::int64_t frame : oldest.frames[i]) {
                take_(frame, results[i], frame != oldest.frames[i].front());
            }
        }
    }

    TaskPool& pool_;
    std::size_t batch_size_;
    Measure measure_;
    Take take_;
    Image before_;
    std::vector<Image> pictures_;
    Frames frames_;
    std::deque<Started> started_;
};

}  // namespace keyreel::methods
