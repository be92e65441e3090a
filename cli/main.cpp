#include <malloc.h>
#include <unistd.h>

#include <csignal>
#include <functional>
#include <optional>

#include "command_line.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "keyreel/keyreel.hpp"
#include "progress_bar.hpp"

namespace keyreel::cli {
namespace {

constexpr int exit_failed = 1;
constexpr int exit_usage = 2;
constexpr int exit_damaged = 3;

int run(Request request) {
    std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size then reads like a full disk.
    std::optional<ProgressBar> bar;
    if (!request.quiet && isatty(STDERR_FILENO) != 0) {
        request.job.run.progress = std::bind_front(&ProgressBar::update, &bar.emplace());
    }
    using enum StopOnSignal::Meaning;
    const StopOnSignal signals(request.command == Command::watch ? end_of_work : interruption);
    request.job.run.stop = signals.token();

    try {
        const Faults faults = run_command(std::move(request), [&] {
            if (bar) bar->clear();
        });
        if (faults.failed) return exit_failed;
        return faults.damaged ? exit_damaged : 0;
    } catch (const Cancelled&) {
        bar.reset();
        return exit_failed;  // Leaving this function passes the signal on.
    }
}

}  // namespace
}  // namespace keyreel::cli

int main(int argc, char** argv) {
    using namespace keyreel::cli;
    // Pictures pass between threads. With a heap for each, what one frees no other can use, and
    // the peak is half as high again.
    mallopt(M_ARENA_MAX, 1);
    try {
        auto request = parse_command_line({argv + 1, argv + argc});
        return request ? run(std::move(*request)) : 0;
    } catch (const keyreel::OptionError& error) {
        print_message(error.what());
        return exit_usage;
    } catch (const std::exception& error) {
        print_message(error.what());
        return exit_failed;
    }
}
