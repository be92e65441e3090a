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

#include "encoder_command.hpp"
#include "event_options.hpp"
#include "keyreel/keyreel.hpp"
#include "learning_options.hpp"
#include "method_options.hpp"
#include "option_kinds.hpp"
#include "watch_command.hpp"

namespace keyreel::cli {
namespace {

constexpr const char* examples = R"(Examples:
  keyreel trip.mp4                      key frames, skim and report in summaries/trip
  keyreel keyframes trip.mp4 -n 16      exactly 16 key frames
  keyreel shots film.mkv --from 1:30    the shots from 1:30 on
  keyreel skim card/ --join --length 2m two minutes of a recording in several files
  keyreel events gate.mp4               when something moved before a fixed camera
  keyreel watch rtsp://camera/stream    the same, live, with a clip of each
  keyreel render summaries/trip         the files again, after editing summary.json
  keyreel export summaries/trip -f otio the skim as a timeline for an editor
  keyreel archive/ --skip-existing      every video under a folder; resumes
  keyreel train --dataset mine/ -o m.kr learn from the labels saved in report pages
  keyreel skim new.mp4 --model m.kr     a skim by that model
  keyreel demo                          try it with no video at hand

'keyreel COMMAND --help' lists a command's options.
Exit status: 0 done, 1 an input or output failed, 2 wrong usage, 3 video was damaged.)";

struct CommandName {
    Command command;
    const char* name;
    const char* operands;
    const char* help;
};

constexpr auto command_names = std::to_array<CommandName>({
    {Command::summarize, "summarize", "VIDEO... ",
     "Key frames, storyboard, skim and report (the default)"},
    {Command::keyframes, "keyframes", "VIDEO... ", "Sharp, distinct frames that cover the video"},
    {Command::shots, "shots", "VIDEO... ", "Frame-exact cuts, fades and dissolves"},
    {Command::skim, "skim", "VIDEO... ", "A short version of the video, with sound"},
    {Command::events, "events", "VIDEO... ", "Stretches with motion in front of a fixed camera"},
    {Command::watch, "watch", "URL... ", "Events and their key frames from live streams"},
    {Command::render, "render", "SUMMARY ",
     "Pictures, skim and report again, from an edited summary"},
    {Command::export_to, "export", "SUMMARY ",
     "A summary as a timeline, table, chapters, sprites or GIF"},
    {Command::features, "features", "VIDEO -o FILE ", "A video's features as a table"},
    {Command::train, "train", "--dataset PATH -o MODEL ", "Fit a model on labelled videos"},
    {Command::evaluate, "evaluate", "--dataset PATH ", "Score methods against people's labels"},
    {Command::demo, "demo", "", "Make a short clip and summarize it"},
});

constexpr int most_audio_tracks = 1000;  // FFmpeg's limit on streams.

std::variant<Share, Time> parse_length(const std::string& text) {
    if (const auto share = parse_percentage(text)) return Share{*share};
    double number = 0;
    const std::string_view unit(
        std::from_chars(text.data(), text.data() + text.size(), number).ptr);
    const std::string advice =
        fmt::format("'{}' is not a length; write it like 15%, 45s or 2:30", text);
    if (unit.empty() && number < 1) throw OptionError(advice);  // 0.15 is hardly meant as seconds.
    try {
        return parse_time(text);
    } catch (const OptionError&) {
        throw OptionError(advice);
    }
}

void add_format_option(CLI::App& command, ImageFormat& format) {
    add_choice(command, "--format", "File format of the stills (default: jpg)", format,
               std::array{ImageFormat::jpg, ImageFormat::png, ImageFormat::webp})
        ->transform([](const std::string& text) {
            return CLI::detail::to_lower(text) == "jpeg" ? "jpg" : text;
        });
}

void add_keyframe_options(CLI::App& command, KeyframeOptions& options, ImageFormat& format) {
    command.add_option("-n,--count", options.count, "Exactly N key frames (default: by content)")
        ->type_name("N")
        ->transform(whole_number(1, max_keyframes));
    command.add_option("--width", options.width, "Width of the stills (default: as displayed)")
        ->type_name("PIXELS")
        ->transform(whole_number(1, max_picture_side));
    add_format_option(command, format);
    command.add_flag("--exhaustive", options.exhaustive, "Look at every frame");
}

void add_skim_options(CLI::App& command, SkimOptions& options) {
    add_read(command, "--length", "15%, 45s, 2:30, or auto: as the method chooses (default: 15%)",
             [&options](const std::string& text) {
                 options.keep = CLI::detail::to_lower(text) == "auto" ? Keep::chosen : Keep::length;
                 if (options.keep == Keep::length) options.length = parse_length(text);
             })
        ->type_name("LENGTH");
    command.add_flag("--copy", options.copy, "Cut the skim on key frames, without loss");
    command
        .add_option("--audio-track", options.audio_track, "From 1 (default: the file's default)")
        ->type_name("N")
        ->transform(whole_number(1, most_audio_tracks));
}

void add_video_options(CLI::App& command, Request& request) {
    Job& job = request.job;
    if (request.command != Command::demo) {
        command.add_option("VIDEO", request.inputs, "Files, folders or http(s) URLs")
            ->type_name("")
            ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
            ->required();
    }
    add_read(command, "--from", "Start here, such as 90, 1:30 or 1m30s",
             [&job](const std::string& text) { job.run.from = parse_time(text); })
        ->type_name("TIME");
    add_read(command, "--to", "Stop here; times stay those of the source",
             [&job](const std::string& text) { job.run.to = parse_time(text); })
        ->type_name("TIME");
    command.add_flag("--join", job.join, "The inputs are the parts of one recording");
}

void add_job_options(CLI::App& command, Request& request) {
    using enum Command;
    Job& job = request.job;
    const Command kind = request.command;
    const bool whole = kind == summarize || kind == demo;
    if (whole || kind == keyframes) {
        add_keyframe_options(command, job.sections.keyframes.emplace(), job.format);
    }
    if (whole || kind == skim) add_skim_options(command, job.sections.skim.emplace());
    if (kind == events) {
        EventOptions& options = job.sections.events.emplace();
        add_event_options(command, options);
        command.add_flag("--exhaustive", options.exhaustive, "Skip nothing; decode every frame");
        add_format_option(command, job.format);
    }
    if (whole || kind == skim) add_event_skim_options(command, job.sections);
    job.sections.shots = whole || kind == shots;
    job.report = whole;
    add_output(command, job.output, "DIR", "Holds one folder for each video (default: summaries)");
    if (kind != events) add_method_options(command, request);
    add_video_options(command, request);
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
                   std::array{otio, fcpxml, edl, csv, chapters, vtt, gif})
            ->required();
        add_output(command, request.job.output, "PATH",
                   "A file or a folder (default: with the summary)");
    } else {
        add_output(command, request.job.output, "DIR",
                   "Holds one folder for each video (default: with the summary)");
    }
    command.add_option("--source", request.source, "Where the video is now; once for each part")
        ->type_name("FILE")
        ->allow_extra_args(false)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void add_common_options(CLI::App& command, Request& request) {
    using enum Command;
    Job& job = request.job;
    const Command kind = request.command;
    command.add_option("--threads", job.run.threads, "In total (default: one for each core)")
        ->type_name("N")
        ->transform(whole_number(0, max_threads));
    if (kind != export_to && kind != features && kind != train && kind != watch) {
        command.add_flag("--json", request.json, "Print each result as one line of JSON");
    }
    command.add_flag("-q,--quiet", request.quiet, "Print only warnings, errors and --json");
    if (kind != evaluate && kind != watch) {
        command.add_flag("--overwrite", job.overwrite,
                         "Replace edited summaries and files in the way");
    }
    command.add_flag("--allow-playlists", job.run.allow_playlists,
                     "Let an input name other files and hosts");
}

/// Sets `request` up for its command, and lets that command's options fill it.
void add_options(CLI::App& command, Request& request) {
    switch (request.command) {
        case Command::render:
        case Command::export_to:
            request.job.output.clear();
            add_summary_options(command, request);
            break;
        case Command::features:
            add_feature_options(command, request);
            add_video_options(command, request);
            break;
        case Command::train:
            add_train_options(command, request);
            add_encoder_options(command, request);
            break;
        case Command::watch:
            add_watch_options(command, request);
            break;
        case Command::evaluate:
            add_evaluate_options(command, request);
            break;
        default:
            add_job_options(command, request);
    }
    add_common_options(command, request);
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
    for (const auto& [command, name, operands, help] : command_names) {
        CLI::App* added = app.add_subcommand(name, help)->group("COMMANDS")->footer("");
        added->usage(fmt::format("Usage: keyreel {} {}[OPTIONS]", name, operands));
        add_options(*added, requests[name] = {.command = command});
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
