#include "job/worker.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>

#include "keyreel/interrupt.hpp"

// The channel carries one byte for each step of progress, from 0 to 100. Then come
// `answer_mark`, the answer and a line break.

namespace keyreel::job {
namespace {

constexpr char answer_mark = 127;

[[noreturn]] void run_child(const Worker::Task& task, const Descriptor& channel,
                            pid_t parent) noexcept {
    // A worker that outlived a killed batch would go on writing results behind the user's back.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(1);
    std::signal(SIGTERM, SIG_DFL);
    const StopOnSignal signals;
    char sent = 0;
    const auto report = [&](std::string_view, double done) {
        const char percent = static_cast<char>(std::clamp(done, 0.0, 1.0) * 100);
        if (std::exchange(sent, percent) != percent)
            std::ignore = write_all(channel, {&percent, 1});
    };
    const std::string answer = answer_mark + task(report, signals.token()) + '\n';
    // Not exit(): the parent's buffers and exit handlers are not this process's to run.
    _exit(write_all(channel, answer) ? 0 : 1);
}

}  // namespace

Worker::Worker(const Task& task) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(last_error(), "pipe");
    channel_ = Descriptor(ends[0]);
    const Descriptor child_end(ends[1]);
    const pid_t parent = getpid();
    process_ = fork();
    if (process_ < 0) throw std::system_error(last_error(), "cannot start a worker process");
    if (process_ == 0) run_child(task, child_end, parent);
}

Worker::~Worker() {
    stop();
    while (process_ > 0 && receive()) {
    }
}

void Worker::stop() const {
    if (process_ > 0) kill(process_, SIGTERM);
}

bool Worker::receive() {
    std::array<char, 65'536> block;
    const ssize_t count = read(channel_.get(), block.data(), block.size());
    if (count < 0 && errno == EINTR) return true;
    if (count <= 0) {
        wait();
        return false;
    }
    for (const char byte : std::string_view(block.data(), count)) {
        if (received_.empty() && byte != answer_mark) {
            progress_ = byte / 100.0;
        } else {
            received_ += byte;
        }
    }
    return true;
}

void Worker::wait() {
    while (waitpid(process_, &status_, 0) < 0 && errno == EINTR) {
    }
    process_ = 0;
}

std::string Worker::answer() const {
    return received_.ends_with('\n') ? received_.substr(1, received_.size() - 2) : "";
}

std::string Worker::ending() const {
    return WIFSIGNALED(status_) ? strsignal(WTERMSIG(status_))
                                : fmt::format("exit status {}", WEXITSTATUS(status_));
}

}  // namespace keyreel::job
