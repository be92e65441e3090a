#pragma once

#include <atomic>
#include <csignal>
#include <stop_token>
#include <thread>

namespace keyreel {

/// Turns Ctrl-C, SIGTERM and SIGHUP into a request to stop, so that a run can tidy up. The signal
/// then ends the process as usual: when this object is destroyed, or after two seconds.
/// Make it before any other thread.
class StopOnSignal {
public:
    StopOnSignal();
    ~StopOnSignal();
    StopOnSignal(const StopOnSignal&) = delete;
    StopOnSignal& operator=(const StopOnSignal&) = delete;

    /// For `RunOptions::stop`.
    [[nodiscard]] std::stop_token token() const { return source_.get_token(); }

private:
    void watch();

    sigset_t watched_{};
    sigset_t earlier_mask_{};
    std::stop_source source_;
    std::atomic<bool> leaving_ = false;
    std::thread watcher_;
};

}  // namespace keyreel
