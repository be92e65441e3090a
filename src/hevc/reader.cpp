#include "hevc/reader.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <stop_token>
#include <thread>
#include <utility>
#include <vector>

#include "hevc/picture_motion.hpp"
#include "hevc/sequence.hpp"
#include "hevc/slice_data.hpp"

namespace keyreel::hevc {

/// Only `motion` needs other pictures, and it is the lesser part of the work. So no thread ever
/// waits inside a picture: it takes the earliest step that can run.
enum class Step : std::uint8_t { syntax, motion, reduce, deliver };

struct Task {
    Step step = Step::syntax;
    bool running = false;
    CodedPicture coded;
    PredictionUnits units;
    Picture picture;
    Reader::Deliver deliver;

    [[nodiscard]] bool can_run() const {
        if (running || step == Step::deliver) return false;
        return step != Step::motion || std::ranges::all_of(coded.slices, [](const Slice& slice) {
                   return !slice.collocated || slice.collocated->complete;
               });
    }
};

class Reader::State {
public:
    State(const ReaderOptions& options, Reduce reduce)
        : with_blocks_(options.blocks), reduce_(std::move(reduce)) {
        for (int worker = 0; worker < options.threads; ++worker) {
            workers_.emplace_back([this](const std::stop_token& stop) { work(stop); });
        }
    }

    Sequence& sequence() { return sequence_; }

    void add(CodedPicture coded) {
        if (!spare_) spare_ = std::make_unique<Task>();
        spare_->step = Step::syntax;
        spare_->coded = std::move(coded);
        {
            std::unique_lock lock(mutex_);
            Task& task = *tasks_.emplace_back(std::move(spare_));
            while (workers_.empty() && task.can_run()) run_step(task, own_map_, lock);
        }
        runnable_.notify_one();
        // Enough that the others find work while one thread reads a large intra picture.
        deliver_until(workers_.empty() ? 0 : 8 + 2 * workers_.size());
    }

    /// Delivers what is ready, and waits for more while over `most_left` pictures are left.
    void deliver_until(std::size_t most_left) {
        while (std::unique_ptr<Task> task = take_finished(most_left)) {
            const Deliver deliver = std::exchange(task->deliver, {});
            spare_ = std::move(task);
            if (deliver) deliver();
        }
    }

private:
    std::unique_ptr<Task> take_finished(std::size_t most_left) {
        std::unique_lock lock(mutex_);
        const auto is_ready = [&] { return !tasks_.empty() && tasks_[0]->step == Step::deliver; };
        finished_.wait(lock, [&] { return failure_ || is_ready() || tasks_.size() <= most_left; });
        if (failure_) std::rethrow_exception(failure_);
        if (!is_ready()) return nullptr;
        std::unique_ptr<Task> task = std::move(tasks_.front());
        tasks_.pop_front();
        return task;
    }

    void work(const std::stop_token& stop) {
        MotionMap map;
        std::unique_lock lock(mutex_);
        Task* task = nullptr;
        const auto find_task = [&] {
            const auto found = std::ranges::find_if(tasks_, &Task::can_run);
            task = found == tasks_.end() || failure_ ? nullptr : found->get();
            return task != nullptr;
        };
        while (runnable_.wait(lock, stop, find_task) && !stop.stop_requested()) {
            run_step(*task, map, lock);
        }
    }

    /// Lets go of `lock` meanwhile. A task that fails stays `running`.
    void run_step(Task& task, MotionMap& map, std::unique_lock<std::mutex>& lock) {
        task.running = true;
        lock.unlock();
        try {
            if (task.step == Step::syntax) {
                read_slice_data(task.coded, task.picture, task.units);
            } else if (task.step == Step::motion) {
                derive_motion(task.coded, task.units, with_blocks_, map, task.picture);
            } else {
                task.coded = {};
                task.deliver = reduce_(task.picture);
            }
        } catch (...) {
            lock.lock();
            if (!failure_) failure_ = std::current_exception();
            finished_.notify_one();
            return;
        }
        lock.lock();
        if (task.step == Step::motion && task.coded.field) {
            task.coded.field->complete = true;
            runnable_.notify_all();
        }
        task.running = false;
        task.step = static_cast<Step>(static_cast<int>(task.step) + 1);
        if (tasks_.front()->step == Step::deliver) finished_.notify_one();
    }

    const bool with_blocks_;
    const Reduce reduce_;

    // The calling thread's alone.
    Sequence sequence_;
    MotionMap own_map_;
    std::unique_ptr<Task> spare_;  ///< A delivered task, kept for its memory.

    std::mutex mutex_;
    std::condition_variable_any runnable_;
    std::condition_variable finished_;
    std::deque<std::unique_ptr<Task>> tasks_;  ///< In decoding order.
    std::exception_ptr failure_;
    std::vector<std::jthread> workers_;  ///< Last, so that they stop before the rest goes.
};

Reader::Reader(Bytes extradata, const ReaderOptions& options, Reduce reduce)
    : state_(std::make_unique<State>(options, std::move(reduce))) {
    set_extradata(extradata);
}

Reader::~Reader() = default;

void Reader::set_extradata(Bytes extradata) { state_->sequence().set_extradata(extradata); }

void Reader::push(Bytes access_unit, std::int64_t tag) {
    for (CodedPicture& coded : state_->sequence().read(access_unit, tag)) {
        state_->add(std::move(coded));
    }
}

void Reader::finish() { state_->deliver_until(0); }

}  // namespace keyreel::hevc
