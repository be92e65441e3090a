#include "keyreel/interrupt.hpp"

#include <pthread.h>

#include <ctime>

namespace keyreel {
namespace {

/// Wakes the watcher. Ignored by default, so a stray one does no harm.
constexpr int wake_signal = SIGURG;

}  // namespace

StopOnSignal::StopOnSignal(Meaning meaning) : meaning_(meaning) {
    sigemptyset(&watched_);
    sigaddset(&watched_, wake_signal);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action{};
        sigaction(signal, nullptr, &action);
        if (action.sa_handler != SIG_IGN) sigaddset(&watched_, signal);  // As under nohup.
    }
    pthread_sigmask(SIG_BLOCK, &watched_, &earlier_mask_);
    watcher_ = std::thread([this] { watch(); });
}

StopOnSignal::~StopOnSignal() {
    leaving_ = true;
    pthread_kill(watcher_.native_handle(), wake_signal);
    watcher_.join();
    pthread_sigmask(SIG_SETMASK, &earlier_mask_, nullptr);
}

void StopOnSignal::watch() {
    int signal = wake_signal;
    while (signal == wake_signal) {
        if (leaving_) return;
        sigwait(&watched_, &signal);
    }
    source_.request_stop();
    const bool is_usual = meaning_ == Meaning::end_of_work;
    const timespec grace{.tv_sec = is_usual ? 30 : 2, .tv_nsec = 0};
    // Further signals wait too: a worker gets one from the terminal and one from its parent.
    sigset_t wake;
    sigemptyset(&wake);
    sigaddset(&wake, wake_signal);
    sigtimedwait(&wake, nullptr, &grace);
    if (is_usual && leaving_) {
        constexpr timespec at_once{};
        while (sigtimedwait(&watched_, nullptr, &at_once) > 0) continue;  // The further ones.
        return;
    }
    pthread_sigmask(SIG_UNBLOCK, &watched_, nullptr);
    raise(signal);
}

}  // namespace keyreel
