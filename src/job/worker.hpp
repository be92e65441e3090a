#pragma once

#include <sys/types.h>

#include <functional>
#include <string>

#include "core/files.hpp"
#include "keyreel/analysis.hpp"

namespace keyreel::job {

/// A task that runs in a forked process, so that its crash harms nothing else.
class Worker {
public:
    /// Gets a way to report progress and a stop token. Its answer has no line break.
    using Task = std::function<std::string(const ProgressCallback&, std::stop_token)>;

    /// Throws std::system_error if no process can be started.
    explicit Worker(const Task& task);

    /// Stops the process if it is still running, and waits for it.
    ~Worker();

    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    /// Becomes readable when `receive` has something to do.
    [[nodiscard]] int channel() const { return channel_.get(); }

    /// Takes in what the process has sent. False once it has ended.
    [[nodiscard]] bool receive();

    /// Asks the process to tidy up and end.
    void stop() const;

    /// The share of the task's current stage that is done.
    [[nodiscard]] double progress() const { return progress_; }

    /// What the task returned. Empty if the process ended without an answer.
    [[nodiscard]] std::string answer() const;

    /// How the process ended, such as "Segmentation fault".
    [[nodiscard]] std::string ending() const;

private:
    void wait();

    pid_t process_ = 0;
    int status_ = 0;
    Descriptor channel_;
    std::string received_;
    double progress_ = 0;
};

}  // namespace keyreel::job
