#include "command_line.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <format>
#include <map>
#include <numeric>

#include "keyreel/keyreel.hpp"

namespace keyreel::cli {
namespace {

constexpr const char* examples = R"(Examples:
  keyreel trip.mp4                      key frames and storyboard in summaries/trip
  keyreel keyframes trip.mp4 -n 16      exactly 16 key frames
  keyreel shots film.mkv --from 1:30    the shots from 1:30 on
  keyreel archive/ --skip-existing      every video under a folder; resumes
  keyreel demo                          try it with no video at hand

'keyreel COMMAND --help' lists a command's options.
Exit status: 0 done, 1 an input or output failed, 2 wrong usage, 3 video was damaged.)";

/// A decimal number in a range. CLI11's own reading takes "010" for 8.
CLI::Validator whole_number(int least, int most) {
    return {[=](std::string& text) {
                int value = 0;
                const char* end = text.data() + text.size();
                const auto [rest, error] = std::from_chars(text.data(), end, value);
                if (error != std::errc{} || rest != end || value < least || value > most) {
                    return std::format("'{}' is not a whole number from {} to {}", text, least,
                                       most);
                }
                text = std::to_string(value);
                return std::string();
            },
            ""};
}

void add_time(CLI::App& command, const std::string& name, std::optional<Time>& time,
              const std::string& help) {
    const auto read = [&time, name](const std::string& text) {
        try {
            time = parse_time(text);
        } catch (const OptionError& error) {
            throw CLI::ValidationError(name, error.what());
        }
    };
    command.add_option_function<std::string>(name, read, help)->type_name("TIME");
}

void add_keyframe_options(CLI::App& command, KeyframeOptions& options, ImageFormat& format) {
    command.add_option("-n,--count", options.count, "Exactly N key frames (default: by content)")
        ->type_name("N")
        ->transform(whole_number(1, max_keyframes));
    command.add_option("--width", options.width, "Width of the stills (default: as displayed)")
        ->type_name("PIXELS")
        ->transform(whole_number(1, max_picture_side));
    static const std::map<std::string, ImageFormat> formats{{"jpg", ImageFormat::jpg},
                                                            {"jpeg", ImageFormat::jpg},
                                                            {"png", ImageFormat::png},
                                                            {"webp", ImageFormat::webp}};
    command
        .add_option_function<std::string>(
            "--format", [&format](const std::string& name) { format = formats.at(name); },
            "File format of the stills (default: jpg)")
        ->type_name("jpg|png|webp")
        ->transform(CLI::IsMember(formats, CLI::ignore_case).description(""));
    command.add_flag("--exhaustive", options.exhaustive, "Look at every frame");
}

void add_common_options(CLI::App& command, Request& request) {
    Job& job = request.job;
    command
        .add_option_function<std::string>(
            "-o,--output", [&job](const std::string& folder) { job.output = folder; },
            "Holds one folder for each video (default: summaries)")
        ->type_name("DIR");
    command.add_option("--method", "How to analyse (default: auto)")
        ->type_name("auto")
        ->check(CLI::IsMember({"auto"}).description(""));
    add_time(command, "--from", job.run.from, "Start here, such as 90, 1:30 or 1m30s");
    add_time(command, "--to", job.run.to, "Stop here; times stay those of the source");
    command.add_option("--threads", job.run.threads, "In total (default: one for each core)")
        ->type_name("N")
        ->transform(whole_number(0, max_threads));
    command.add_flag("--json", request.json, "Print each summary as one line of JSON");
    command.add_flag("-q,--quiet", request.quiet, "Print only warnings, errors and --json");
    command.add_flag("--skip-existing", job.skip_existing,
                     "Keep results of the same source and options");
    command.add_flag("--overwrite", job.overwrite, "Replace edited summaries and files in the way");
    command.add_flag("--allow-playlists", job.run.allow_playlists,
                     "Let an input name other files and hosts");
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
            std::format("'{}' is neither a command nor a file; did you mean '{}'?", word, command));
    }
}

/// Whether `argument` is an option of `command` whose value is the next argument.
bool takes_value(const CLI::App& command, const std::string& argument) {
    const CLI::Option* option = command.get_option_no_throw(argument);
    return option != nullptr && option->get_items_expected_min() > 0;
}

/// Moves the command to the front, or puts "summarize" there if none is named.
void put_command_first(const CLI::App& app, std::vector<std::string>& arguments) {
    std::vector<std::string> commands;
    for (const CLI::App* command : app.get_subcommands({})) commands.push_back(command->get_name());
    const CLI::App& usual = *app.get_subcommand("summarize");
    auto word = arguments.begin();
    while (word != arguments.end() && word->starts_with('-') && *word != "--") {
        if (app.get_option_no_throw(*word) != nullptr) {  // --help or --version
            arguments = {*word};
            return;
        }
        word += takes_value(usual, *word) && word + 1 != arguments.end() ? 2 : 1;
    }
    if (word != arguments.end() && std::ranges::find(commands, *word) != commands.end()) {
        std::rotate(arguments.begin(), word, word + 1);
        return;
    }
    if (word != arguments.end()) reject_mistyped_command(*word, commands);
    arguments.insert(arguments.begin(), usual.get_name());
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
    Request request;
    KeyframeOptions keyframes;
    CLI::App app("Turns videos into key frames, storyboards and shot lists.", "keyreel");
    app.set_version_flag("--version", std::format("keyreel {}", version()));
    app.usage("Usage: keyreel [COMMAND] VIDEO... [OPTIONS]")->footer(examples);
    app.require_subcommand(1);
    app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    app.get_formatter()->enable_footer_formatting(false);

    const auto add_command = [&](const std::string& name, const std::string& help) {
        CLI::App* command = app.add_subcommand(name, help)->group("COMMANDS")->footer("");
        const bool takes_videos = name != "demo";
        command->usage(
            std::format("Usage: keyreel {}{} [OPTIONS]", name, takes_videos ? " VIDEO..." : ""));
        if (takes_videos) {
            command->add_option("VIDEO", request.inputs, "Files, folders or http(s) URLs")
                ->type_name("")
                ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
                ->required();
        }
        if (name != "shots") add_keyframe_options(*command, keyframes, request.job.format);
        add_common_options(*command, request);
        return command;
    };
    add_command("summarize", "Key frames and storyboard (the default)");
    add_command("keyframes", "Sharp, distinct frames that cover the video, and their storyboard");
    const CLI::App* shots = add_command("shots", "Frame-exact cuts, fades and dissolves");
    const CLI::App* demo = add_command("demo", "Make a short clip and summarize it");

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
        throw OptionError(std::format("{}; see 'keyreel {} --help'",
                                      without_passwords(error.what(), arguments),
                                      arguments.front()));
    }

    request.demo = demo->parsed();
    request.job.shots = shots->parsed();
    if (!request.job.shots) request.job.keyframes = keyframes;
    if (const char* password = std::getenv("KEYREEL_URL_PASSWORD")) {
        request.job.run.url_password = password;
    }
    return request;
}

}  // namespace keyreel::cli
