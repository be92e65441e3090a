#include "watch_command.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <fmt/format.h>
#include <charconv>
#include <cmath>
#include <csignal>
#include <map>

#include "console.hpp"
#include "event_options.hpp"
#include "keyreel/keyreel.hpp"
#include "option_kinds.hpp"

namespace keyreel::cli {
namespace {

/// The unit is required: a bare "10" would have nearly everything deleted.
std::int64_t parse_disk_size(const std::string& text) {
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const std::string unit = CLI::detail::to_lower(CLI::detail::trim_copy(end));
    const auto power = std::string_view("kmgt").find(unit.c_str()[0]);
    if (error == std::errc{} && power != std::string_view::npos) {
        const std::string rest = unit.substr(1);
        const double bytes = number * std::pow(rest == "ib" ? 1024 : 1000, power + 1);
        if ((rest.empty() || rest == "b" || rest == "ib") && bytes >= 1 && bytes < 1e18) {
            return std::llround(bytes);
        }
    }
    throw OptionError(fmt::format("'{}' is not a size; write it like 500M, 10G or 1.5T", text));
}

void add_watch_time(CLI::App& command, const std::string& name, const std::string& help,
                    Time& time) {
    add_read(command, name, fmt::format("{} (default: {}s)", help, time.seconds()),
             [&time](const std::string& text) { time = parse_time(text); })
        ->type_name("TIME");
}

}  // namespace

void add_watch_options(CLI::App& command, Request& request) {
    WatchOptions& options = request.watch;
    command.add_option("URL", request.inputs, "rtsp(s) or http(s) URLs, FIFOs, or - for a pipe")
        ->type_name("")
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->required();
    add_output(command, options.output, "DIR",
               "Holds one folder for each stream (default: summaries)");
    command.add_option("--name", options.names, "Of a stream's folder; once for each, in order")
        ->type_name("NAME")
        ->allow_extra_args(false)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    add_event_options(command, options.events);
    add_read(command, "--max-disk", "Delete the oldest clips and key frames beyond this, like 10G",
             [&options](const std::string& text) { options.max_disk = parse_disk_size(text); })
        ->type_name("SIZE");
    add_watch_time(command, "--max-clip", "Cut a longer event into several", options.max_clip);
    add_watch_time(command, "--timeout", "Reconnect after this long without video",
                   options.timeout);
    add_path(command, "--ca-file", "Trust these certificates, such as a camera's own",
             options.ca_file);
}

Faults run_watch(const Request& request) {
    std::signal(SIGPIPE,
                SIG_IGN);  // A reader that has gone is then an error, and files are finished.
    if (fcntl(STDOUT_FILENO, F_GETFD) < 0) throw OutputError("standard output: it is closed");

    Faults faults;
    std::map<std::string, std::string> last_causes;  // By stream. An outage is told once.
    const auto on_notice = [&](const Notice& notice) {
        if (!request.quiet || std::holds_alternative<Notice::Event>(notice.news)) {
            print(to_json(notice) + '\n');
        }
        if (std::holds_alternative<Notice::Connected>(notice.news))
            last_causes.erase(notice.stream);
        if (const auto* lost = std::get_if<Notice::Disconnected>(&notice.news)) {
            if (std::exchange(last_causes[notice.stream], lost->cause) == lost->cause) return;
            print_warnings(notice.stream, {lost->cause + "; trying again"});
        } else if (const auto* finished = std::get_if<Notice::Finished>(&notice.news)) {
            if (!finished->error.empty()) print_message(finished->error);
            faults.failed |= !finished->error.empty();
            // Damage is part of any long watch, and the usual end of one is no fault.
            faults.damaged |= finished->damaged && !request.job.run.stop.stop_requested();
        }
    };
    watch(request.inputs, request.watch, on_notice, request.job.run);
    return faults;
}

}  // namespace keyreel::cli
