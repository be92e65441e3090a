#include "console.hpp"

#include <fmt/format.h>
#include <cerrno>
#include <iostream>
#include <system_error>

#include "keyreel/error.hpp"
#include "keyreel/output.hpp"

namespace keyreel::cli {
namespace {

std::string shot_table(const std::vector<Shot>& shots) {
    constexpr std::string_view row = "{:>6} {:>12} {:>12} {:>9} {:>11} {:>9}  {}\n";
    std::string table =
        fmt::format(row, "shot", "start", "end", "seconds", "first frame", "frames", "begins with");
    for (int number = 0; const Shot& shot : shots) {
        table +=
            fmt::format(row, ++number, format_time(shot.time.start, 3),
                        format_time(shot.time.end, 3), fmt::format("{:.2f}", shot.time.seconds()),
                        shot.frames.first, shot.frames.size(), to_string(shot.transition));
    }
    return table;
}

std::string event_table(const std::vector<Event>& events) {
    constexpr std::string_view row = "{:>6} {:>12} {:>12} {:>9} {:>12} {:>7}  {}\n";
    std::string table =
        fmt::format(row, "event", "start", "end", "seconds", "key frame", "size", "still");
    for (int number = 0; const auto& [time, frames, keyframe] : events) {
        table +=
            fmt::format(row, ++number, format_time(time.start, 3), format_time(time.end, 3),
                        fmt::format("{:.2f}", time.seconds()), format_time(keyframe.time, 3),
                        fmt::format("{:.1f}%", 100 * keyframe.score), printable(keyframe.image));
    }
    return table;
}

std::string describe(const Result& result, const Request& request) {
    const auto line = [&](const std::string& news, const std::string& file) {
        return printable(fmt::format("{}: {} -> {}", result.input, news,
                                     (result.directory / file).string())) +
               '\n';
    };
    if (result.outcome == Outcome::skipped) return line("skipped, already done", "summary.json");
    const Summary& summary = result.summary;
    const Sections& computed = request.job.sections;
    const bool rendered = request.command == Command::render;
    std::string text;
    if (const auto& parts = summary.source.parts; request.job.join && !parts.empty()) {
        text += line(fmt::format("{} joined, {} in all", counted(parts.size(), "part"),
                                 format_time(summary.source.duration)),
                     "summary.json");
    }
    if ((rendered || computed.keyframes) && summary.keyframes && !summary.keyframes->empty()) {
        text += line(counted(summary.keyframes->size(), "key frame"), "storyboard.jpg");
    }
    if (computed.shots && summary.shots) {
        text += line(counted(summary.shots->size(), "shot"), "summary.json");
        if (request.command == Command::shots) text += shot_table(*summary.shots);
    }
    if ((rendered || computed.events) && summary.events) {
        const bool any = !summary.events->empty();
        text += line(counted(summary.events->size(), "event"), any ? "events.jpg" : "summary.json");
        if (any && request.command == Command::events) text += event_table(*summary.events);
    }
    if (const auto& skim = summary.skim;
        (rendered || computed.skim) && skim && !skim->file.empty()) {
        text += line(fmt::format("{} in {}", format_time(skim->duration, 1),
                                 counted(skim->clips.size(), "clip")),
                     skim->file);
    }
    if ((rendered || request.job.report) && !result.report.empty()) {
        text += line("report", result.report);
    }
    return text;
}

}  // namespace

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void print(std::string_view text) {
    if (!(std::cout << text).flush()) {
        throw OutputError("standard output: " + std::generic_category().message(errno));
    }
}

void print_message(std::string_view message) {
    std::cerr << fmt::format("keyreel: {}\n", printable(message));
}

void print_warnings(const std::string& input, const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
        print_message(fmt::format("{}: warning: {}", input, warning));
    }
}

void print_result(const Result& result, const Request& request) {
    if (result.outcome == Outcome::failed) {
        print_message(result.error);
        return;
    }
    print_warnings(result.input, result.summary.warnings);
    if (request.json) {
        print(result.json + '\n');
    } else if (!request.quiet) {
        print(describe(result, request));
    }
}

}  // namespace keyreel::cli
