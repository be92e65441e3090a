#include "command_line.hpp"

#include <fmt/format.h>
#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <map>
#include <numeric>

#include "keyreel/keyreel.hpp"

namespace keyreel::cli {
namespace {

constexpr const char* examples = R"(Examples:
  keyreel trip.mp4                      key frames, skim and report in summaries/trip
  keyreel keyframes trip.mp4 -n 16      exactly 16 key frames
  keyreel shots film.mkv --from 1:30    the shots from 1:30 on
  keyreel skim card/ --join --length 2m two minutes of a recording in several files
  keyreel render summaries/trip         the files again, after editing summary.json
  keyreel export summaries/trip -f otio the skim as a timeline for an editor
  keyreel archive/ --skip-existing      every video under a folder; resumes
  keyreel demo                          try it with no video at hand

'keyreel COMMAND --help' lists a command's options.
Exit status: 0 done, 1 an input or output failed, 2 wrong usage, 3 video was damaged.)";

struct CommandName {
    Command command;
    const char* name;
    const char* help;
};

constexpr auto command_names = std::to_array<CommandName>({
    {Command::summarize, "summarize", "Key frames, storyboard, skim and report (the default)"},
    {Command::keyframes, "keyframes", "Sharp, distinct frames that cover the video"},
    {Command::shots, "shots", "Frame-exact cuts, fades and dissolves"},
    {Command::skim, "skim", "A short version of the video, with sound"},
    {Command::render, "render", "Pictures, skim and report again, from an edited summary"},
    {Command::export_to, "export", "A summary as a timeline, table, chapters, sprites or GIF"},
    {Command::demo, "demo", "Make a short clip and summarize it"},
});

constexpr int most_audio_tracks = 1000;  // FFmpeg's limit on streams.

/// A decimal number in a range. CLI11's own reading takes "010" for 8.
CLI::Validator whole_number(int least, int most) {
    return {[=](std::string& text) {
                int value = 0;
                const char* end = text.data() + text.size();
                const auto [rest, error] = std::from_chars(text.data(), end, value);
                if (error != std::errc{} || rest != end || value < least || value > most) {
                    return fmt::format("'{}' is not a whole number from {} to {}", text, least,
                                       most);
                }
                text = std::to_string(value);
                return std::string();
            },
            ""};
}

/// An option whose text goes to `read`, which may throw OptionError.
CLI::Option* add_read(CLI::App& command, const std::string& name, const std::string& help,
                      const std::function<void(const std::string&)>& read) {
    const auto checked = [=](const std::string& text) {
        try {
            read(text);
        } catch (const OptionError& error) {
            throw CLI::ValidationError(name.substr(name.find("--")), error.what());
        }
    };
    return command.add_option_function<std::string>(name, checked, help);
}

/// An option that takes the name of one of `choices`, in any case.
template <typename Choice>
CLI::Option* add_choice(CLI::App& command, const std::string& name, const std::string& help,
                        Choice& chosen, std::initializer_list<Choice> choices,
                        std::map<std::string, Choice> by_name = {}) {
    std::string names;
    for (const Choice choice : choices) {
        by_name.emplace(to_string(choice), choice);
        names += fmt::format("{}{}", names.empty() ? "" : "|", to_string(choice));
    }
    const auto read = [&chosen, by_name](const std::string& text) { chosen = by_name.at(text); };
    return add_read(command, name, help, read)
        ->type_name(names)
        ->transform(CLI::IsMember(by_name, CLI::ignore_case).description(""));
}

std::variant<Share, Time> parse_length(const std::string& text) {
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const std::string_view unit(end);
    if (error == std::errc{} && (unit == "%" || unit == " %")) return Share{number / 100};
    const std::string advice =
        fmt::format("'{}' is not a length; write it like 15%, 45s or 2:30", text);
    if (unit.empty() && number < 1) throw OptionError(advice);  // 0.15 is hardly meant as seconds.
    try {
        return parse_time(text);
    } catch (const OptionError&) {
        throw OptionError(advice);
    }
}

void add_keyframe_options(CLI::App& command, KeyframeOptions& options, ImageFormat& format) {
    command.add_option("-n,--count", options.count, "Exactly N key frames (default: by content)")
        ->type_name("N")
        ->transform(whole_number(1, max_keyframes));
    command.add_option("--width", options.width, "Width of the stills (default: as displayed)")
        ->type_name("PIXELS")
        ->transform(whole_number(1, max_picture_side));
    add_choice(command, "--format", "File format of the stills (default: jpg)", format,
               {ImageFormat::jpg, ImageFormat::png, ImageFormat::webp},
               {{"jpeg", ImageFormat::jpg}});
    command.add_flag("--exhaustive", options.exhaustive, "Look at every frame");
}

void add_skim_options(CLI::App& command, SkimOptions& options) {
    add_read(command, "--length", "Of the skim: 15%, 45s or 2:30 (default: 15%)",
             [&options](const std::string& text) { options.length = parse_length(text); })
        ->type_name("LENGTH");
    command.add_flag("--copy", options.copy, "Cut the skim on key frames, without loss");
    command
        .add_option("--audio-track", options.audio_track, "From 1 (default: the file's default)")
        ->type_name("N")
        ->transform(whole_number(1, most_audio_tracks));
}

void add_output(CLI::App& command, Job& job, const std::string& kind, const std::string& help) {
    add_read(command, "-o,--output", help, [&job](const std::string& path) {
        if (path.empty()) throw OptionError("needs a name; '.' is the current folder");
        if (path == "-") throw OptionError("cannot be standard output; name a path");
        job.output = path;
    })->type_name(kind);
}

void add_analysis_options(CLI::App& command, Job& job) {
    add_output(command, job, "DIR", "Holds one folder for each video (default: summaries)");
    command.add_option("--method", "How to analyse (default: auto)")
        ->type_name("auto")
        ->check(CLI::IsMember({"auto"}).description(""));
    add_read(command, "--from", "Start here, such as 90, 1:30 or 1m30s",
             [&job](const std::string& text) { job.run.from = parse_time(text); })
        ->type_name("TIME");
    add_read(command, "--to", "Stop here; times stay those of the source",
             [&job](const std::string& text) { job.run.to = parse_time(text); })
        ->type_name("TIME");
    command.add_flag("--join", job.join, "The inputs are the parts of one recording");
    command.add_flag("--skip-existing", job.skip_existing,
                     "Keep results of the same source and options");
}

void add_summary_options(CLI::App& command, Request& request) {
    command.add_option("SUMMARY", request.inputs, "A summary.json, or its result folder")
        ->type_name("")
        ->expected(1)
        ->allow_extra_args(false)
        ->multi_option_policy(CLI::MultiOptionPolicy::Throw)
        ->required();
    if (request.command == Command::export_to) {
        using enum ExportFormat;
        add_choice(command, "-f,--format", "What to write", request.export_format,
                   {otio, fcpxml, edl, csv, chapters, vtt, gif})
            ->required();
        add_output(command, request.job, "PATH", "A file or a folder (default: with the summary)");
    } else {
        add_output(command, request.job, "DIR",
                   "Holds one folder for each video (default: with the summary)");
    }
    command.add_option("--source", request.source, "Where the video is now; once for each part")
        ->type_name("FILE")
        ->allow_extra_args(false)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void add_common_options(CLI::App& command, Request& request) {
    Job& job = request.job;
    command.add_option("--threads", job.run.threads, "In total (default: one for each core)")
        ->type_name("N")
        ->transform(whole_number(0, max_threads));
    command.add_flag("--json", request.json, "Print each summary as one line of JSON");
    command.add_flag("-q,--quiet", request.quiet, "Print only warnings, errors and --json");
    command.add_flag("--overwrite", job.overwrite, "Replace edited summaries and files in the way");
    command.add_flag("--allow-playlists", job.run.allow_playlists,
                     "Let an input name other files and hosts");
}

/// Sets `request` up for its command, and lets that command's options fill it.
void add_options(CLI::App& command, Request& request) {
    using enum Command;
    Job& job = request.job;
    const Command kind = request.command;
    std::string operand;
    if (kind == render || kind == export_to) {
        operand = " SUMMARY";
        job.output.clear();
        add_summary_options(command, request);
    } else {
        if (kind != demo) {
            operand = " VIDEO...";
            command.add_option("VIDEO", request.inputs, "Files, folders or http(s) URLs")
                ->type_name("")
                ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
                ->required();
        }
        const bool whole = kind == summarize || kind == demo;
        if (whole || kind == keyframes) {
            add_keyframe_options(command, job.sections.keyframes.emplace(), job.format);
        }
        if (whole || kind == skim) add_skim_options(command, job.sections.skim.emplace());
        job.sections.shots = whole || kind == shots;
        job.report = whole;
        add_analysis_options(command, job);
    }
    add_common_options(command, request);
    if (kind == export_to) command.remove_option(command.get_option("--json"));
    command.usage(fmt::format("Usage: keyreel {}{} [OPTIONS]", command.get_name(), operand));
}

/// Levenshtein's distance.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t changed = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = std::exchange(row[j], std::min({changed, row[j] + 1, row[j - 1] + 1}));
        }
    }
    return row.back();
}

/// Refuses a first word that is no file but nearly a command, before any video is summarized.
void reject_mistyped_command(const std::string& word, const std::vector<std::string>& commands) {
    std::error_code ignored;
    if (word.find_first_of("./") != std::string::npos || std::filesystem::exists(word, ignored)) {
        return;
    }
    for (const std::string& command : commands) {
        if (edit_distance(word, command) > 2) continue;
        throw OptionError(
            fmt::format("'{}' is neither a command nor a file; did you mean '{}'?", word, command));
    }
}

/// Whether `argument` is an option of some command whose value is the next argument.
bool takes_value(const CLI::App& app, const std::string& argument) {
    return std::ranges::any_of(app.get_subcommands({}), [&](const CLI::App* command) {
        const CLI::Option* option = command->get_option_no_throw(argument);
        return option != nullptr && option->get_items_expected_min() > 0;
    });
}

/// Moves the command to the front, or puts "summarize" there if none is named.
void put_command_first(const CLI::App& app, std::vector<std::string>& arguments) {
    std::vector<std::string> commands;
    for (const CLI::App* command : app.get_subcommands({})) commands.push_back(command->get_name());
    auto word = arguments.begin();
    while (word != arguments.end() && word->starts_with('-') && *word != "--") {
        if (app.get_option_no_throw(*word) != nullptr) {  // --help or --version
            arguments = {*word};
            return;
        }
        word += takes_value(app, *word) && word + 1 != arguments.end() ? 2 : 1;
    }
    if (word != arguments.end() && std::ranges::find(commands, *word) != commands.end()) {
        std::rotate(arguments.begin(), word, word + 1);
        return;
    }
    if (word != arguments.end()) reject_mistyped_command(*word, commands);
    arguments.insert(arguments.begin(), "summarize");
}

/// Errors quote arguments, and an argument can be or hold a URL with a password.
std::string without_passwords(std::string message, const std::vector<std::string>& arguments) {
    for (const std::string& argument : arguments) {
        const std::string url = argument.substr(std::min(argument.find("://"), argument.size()));
        const std::string shown = public_name("http" + url).substr(4);
        if (shown != url) message = CLI::detail::find_and_replace(message, url, shown);
    }
    return message;
}

}  // namespace

std::optional<Request> parse_command_line(std::vector<std::string> arguments) {
    CLI::App app("Turns videos into storyboards, short skims and a page to browse both.",
                 "keyreel");
    app.set_version_flag("--version", fmt::format("keyreel {}", version()));
    app.usage("Usage: keyreel [COMMAND] VIDEO... [OPTIONS]")->footer(examples);
    app.require_subcommand(1);
    app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    app.get_formatter()->enable_footer_formatting(false);

    std::map<std::string, Request> requests;  // Each command's options fill its own.
    for (const auto& [command, name, help] : command_names) {
        add_options(*app.add_subcommand(name, help)->group("COMMANDS")->footer(""),
                    requests[name] = {.command = command});
    }

    if (arguments.empty()) throw OptionError("name a video, or try 'keyreel demo'");
    for (std::string& argument : arguments) {
        // CLI11 would read a name like "[a,b]" as a list, and "{}" as an empty one.
        if ((argument.starts_with('[') && argument.ends_with(']')) || argument == "{}")
            argument.insert(0, "./");
    }
    try {
        put_command_first(app, arguments);
        app.parse(std::vector(arguments.rbegin(), arguments.rend()));
    } catch (const CLI::Success& success) {
        app.exit(success);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        throw OptionError(fmt::format("{}; see 'keyreel {} --help'",
                                      without_passwords(error.what(), arguments),
                                      arguments.front()));
    }

    Request request = requests.at(arguments.front());
    if (const char* password = std::getenv("KEYREEL_URL_PASSWORD")) {
        request.job.run.url_password = password;
    }
    return request;
}

}  // namespace keyreel::cli
