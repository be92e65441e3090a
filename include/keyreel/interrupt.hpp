#pragma once

#include <atomic>
#include <csignal>
#include <cstdint>
#include <stop_token>
#include <thread>

namespace keyreel {

/// Turns Ctrl-C, SIGTERM and SIGHUP into a request to stop, so that a run can tidy up. The signal
/// then ends the process as usual: when this object is destroyed, or after two seconds.
/// Make it before any other thread.
class StopOnSignal {
public:
    /// What a signal means to the program.
    enum class Meaning : std::uint8_t {
        interruption,
        /// The usual way to end it. It gets half a minute, and then exits as it chooses.
        end_of_work,
    };

    explicit StopOnSignal(Meaning meaning);
    StopOnSignal() : StopOnSignal(Meaning::interruption) {}
    ~StopOnSignal();
    StopOnSignal(const StopOnSignal&) = delete;
    StopOnSignal& operator=(const StopOnSignal&) = delete;

    /// For `RunOptions::stop`.
    [[nodiscard]] std::stop_token token() const { return source_.get_token(); }

private:
    void watch();

    Meaning meaning_;
    sigset_t watched_{};
    sigset_t earlier_mask_{};
    std::stop_source source_;
    std::atomic<bool> leaving_ = false;
    std::thread watcher_;
};

}  // namespace keyreel
