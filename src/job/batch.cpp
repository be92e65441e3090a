#include <poll.h>

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <list>
#include <map>
#include <numeric>

#include "core/threads.hpp"
#include "job/inputs.hpp"
#include "job/single.hpp"
#include "job/worker.hpp"
#include "keyreel/error.hpp"
#include "keyreel/job.hpp"
#include "output/text.hpp"

namespace keyreel {
namespace {

using output::Json;
using ResultCallback = std::function<void(const Result&)>;

/// Absent for a file that was found in a folder and turned out not to be a video.
using Verdict = std::optional<Result>;

Result failure(const FoundVideo& video, std::string error) {
    return {.input = public_name(video.input()), .error = std::move(error)};
}

Result failure_with_cause(const FoundVideo& video, std::string_view cause) {
    return failure(video, fmt::format("{}: {}", public_name(video.input()), cause));
}

/// Lets only Cancelled through, and OptionError for a video that is `alone`.
Verdict attempt(const FoundVideo& video, const Job& job, bool alone) {
    if (!video.error.empty()) return failure(video, video.error);
    try {
        return job::run_video(video, job);
    } catch (const InputError& error) {
        return is_passed_over(video, error) ? Verdict() : failure(video, error.what());
    } catch (const OutputError& error) {
        return failure(video, error.what());
    } catch (const OptionError& error) {
        if (alone) throw;
        return failure(video, error.what());
    } catch (const Cancelled&) {
        throw;
    } catch (const std::bad_alloc&) {
        return failure_with_cause(video, "out of memory");
    } catch (const std::exception& error) {
        return failure_with_cause(video, fmt::format("internal error: {}", error.what()));
    }
}

FoundVideo joined(const std::vector<std::string>& inputs, const RunOptions& run) {
    try {
        return {.recording = join_inputs(inputs, run)};
    } catch (const InputError& error) {
        return {.recording = inputs.front(), .error = error.what()};
    }
}

std::string pack(const Verdict& verdict) {
    if (!verdict) return Json().dump();
    return Json{{"outcome", verdict->outcome},
                {"error", output::percent_encode(verdict->error)},
                {"summary", verdict->json}}
        .dump();
}

Verdict unpack(const std::string& answer, const FoundVideo& video, const Job& job) {
    const Json packed = Json::parse(answer);
    if (packed.is_null()) return std::nullopt;
    const auto outcome = packed["outcome"].get<Outcome>();
    if (outcome == Outcome::failed) return failure(video, output::percent_decode(packed["error"]));
    Json summary = Json::parse(packed["summary"].get<std::string>());
    const std::string directory = output::get_path(summary, "directory");
    return job::job_result(video, job, outcome, directory, std::move(summary));
}

/// Hands results on in input order, whatever order they come in.
class Reporter {
public:
    Reporter(const std::vector<std::string>& inputs, const std::vector<FoundVideo>& videos,
             const ResultCallback& on_result)
        : inputs_(inputs), videos_(videos), on_result_(on_result) {}

    void add(std::size_t index, Verdict verdict) {
        waiting_.emplace(index, std::move(verdict));
        while (const auto ready = waiting_.extract(next_)) {
            if (const Verdict& result = ready.mapped()) {
                on_result_(*result);
                origin_had_video_ = true;
            }
            const std::size_t origin = videos_[next_++].origin;
            if (next_ < videos_.size() && videos_[next_].origin == origin) continue;
            if (!std::exchange(origin_had_video_, false)) {
                on_result_({.input = inputs_[origin], .error = job::no_videos_in(inputs_[origin])});
            }
        }
    }

private:
    const std::vector<std::string>& inputs_;
    const std::vector<FoundVideo>& videos_;
    const ResultCallback& on_result_;
    std::map<std::size_t, Verdict> waiting_;
    std::size_t next_ = 0;
    bool origin_had_video_ = false;
};

/// Runs videos in worker processes. Each gets threads by its share of the bytes still to do: one
/// apiece for many small files, and all of them for a file that outweighs the rest.
class Pool {
public:
    Pool(const std::vector<FoundVideo>& videos, const Job& job, Reporter& reporter)
        : videos_(videos), job_(job), reporter_(reporter), threads_(thread_count(job.run.threads)) {
        constexpr double fixed_cost = 1e5;  // Of any video, as if in bytes.
        for (const FoundVideo& video : videos) {
            std::error_code unknown;
            const auto size = std::filesystem::file_size(video.input(), unknown);
            weights_.push_back(fixed_cost + (unknown ? 0 : size));
        }
        weight_left_ = total_weight_ = std::reduce(weights_.begin(), weights_.end());
    }

    Pool(const Pool&) = delete;
    Pool& operator=(const Pool&) = delete;

    ~Pool() {
        for (const Slot& slot : running_) slot.worker.stop();  // All at once, then wait for each.
    }

    void run() {
        for (std::size_t next = 0; next < videos_.size() || !running_.empty();) {
            while (next < videos_.size() && busy_threads_ < threads_) start(next++);
            listen();
            report_progress(next - running_.size());
        }
    }

private:
    struct Slot {
        Slot(std::size_t video, int share, const job::Worker::Task& task)
            : index(video), threads(share), worker(task) {}

        std::size_t index;
        int threads;
        job::Worker worker;
        double done = 0;
    };

    void start(std::size_t index) {
        const int share =
            std::clamp<int>(std::lround(threads_ * weights_[index] / weight_left_), 1, threads_);
        running_.emplace_back(index, share, [&](const auto& progress, std::stop_token stop) {
            Job job = job_;
            job.run.threads = share;
            job.run.progress = progress;
            job.run.stop = std::move(stop);
            try {
                return pack(attempt(videos_[index], job, false));
            } catch (const Cancelled&) {
                return pack(failure_with_cause(videos_[index], "stopped by a signal"));
            }
        });
        busy_threads_ += share;
    }

    void listen() {
        std::vector<pollfd> channels;
        for (const Slot& slot : running_) channels.push_back({slot.worker.channel(), POLLIN, 0});
        constexpr int stop_check_milliseconds = 50;
        poll(channels.data(), channels.size(), stop_check_milliseconds);
        if (job_.run.stop.stop_requested()) throw Cancelled();
        auto slot = running_.begin();
        for (const pollfd& channel : channels) {
            if (channel.revents == 0 || slot->worker.receive()) {
                ++slot;
                continue;
            }
            finish(*slot);
            slot = running_.erase(slot);
        }
    }

    void finish(const Slot& slot) {
        busy_threads_ -= slot.threads;
        weight_left_ -= weights_[slot.index];
        const FoundVideo& video = videos_[slot.index];
        const std::string answer = slot.worker.answer();
        reporter_.add(slot.index,
                      answer.empty()
                          ? failure_with_cause(video, "its worker died: " + slot.worker.ending())
                          : unpack(answer, video, job_));
    }

    void report_progress(std::size_t finished) {
        if (!job_.run.progress) return;
        double left = weight_left_;
        for (Slot& slot : running_) {
            // Each stage counts from zero again; the batch's bar must not run backwards.
            slot.done = std::max(slot.done, 0.9 * slot.worker.progress());
            left -= slot.done * weights_[slot.index];
        }
        if (finished < videos_.size()) {
            job_.run.progress(fmt::format("{} videos", videos_.size()), 1 - (left / total_weight_));
        }
    }

    const std::vector<FoundVideo>& videos_;
    const Job& job_;
    Reporter& reporter_;
    int threads_;
    int busy_threads_ = 0;
    std::vector<double> weights_;
    double total_weight_ = 0;
    double weight_left_ = 0;
    std::list<Slot> running_;
};

}  // namespace

void run_batch(const std::vector<std::string>& inputs, const Job& job,
               const ResultCallback& on_result) {
    job::check_options(job);
    if (inputs.empty()) return;
    const std::vector<FoundVideo> videos =
        job.join ? std::vector{joined(inputs, job.run)} : job::find_videos(inputs);
    Reporter reporter(inputs, videos, on_result);
    if (videos.size() == 1) {
        reporter.add(0, attempt(videos.front(), job, true));
    } else {
        Pool(videos, job, reporter).run();
    }
}

}  // namespace keyreel
