#include "encoder_command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "console.hpp"
#include "keyreel/keyreel.hpp"
#include "option_kinds.hpp"

namespace keyreel::cli {
namespace {

constexpr const char* encoder_group = "OPTIONS OF --method multiview";

/// The options of `train` that every method takes.
constexpr std::array options_of_any_training{"--output",    "--method",         "--seed",
                                             "--device",    "--threads",        "--quiet",
                                             "--overwrite", "--allow-playlists"};

void read_encoder_size(const std::string& text, EncoderRecipe& recipe) {
    const char* end = text.data() + text.size();
    const auto [cross, error] = std::from_chars(text.data(), end, recipe.width);
    if (error == std::errc{} && *cross == 'x' &&
        std::from_chars(cross + 1, end, recipe.height) == std::from_chars_result{end, {}}) {
        return;
    }
    throw OptionError(fmt::format("'{}' is not a size; write it like 320x256", text));
}

void refuse_options_of_other_methods(const CLI::App& command, Method method) {
    const bool multiview = method == Method::multiview;
    for (const CLI::Option* option : command.get_options()) {
        const std::string name = option->get_name();
        if (option->empty() || option->get_positional() ||
            std::ranges::count(options_of_any_training, name) > 0 ||
            (option->get_group() == encoder_group) == multiview) {
            continue;
        }
        throw OptionError(name + (multiview ? " is not for --method multiview, which learns from "
                                              "videos alone"
                                            : " is only for --method multiview"));
    }
}

}  // namespace

void add_encoder_options(CLI::App& command, Request& request) {
    EncoderRecipe& recipe = request.encoder;
    RunOptions& run = request.job.run;
    command.usage(command.get_usage() +
                  "\n       keyreel train --method multiview VIDEO... -o MODEL [OPTIONS]");
    command.add_option("VIDEO", request.inputs, "For multiview: files, folders or http(s) URLs")
        ->type_name("")
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    const std::array own{
        command
            .add_option("--steps", recipe.steps, "Fewer once the loss is stable (default: 5000)")
            ->type_name("N")
            ->transform(whole_number(1, max_encoder_steps)),
        command.add_option("--batch", recipe.batch, "Colour planes in a step (default: 32)")
            ->type_name("N")
            ->transform(whole_number(1, max_encoder_batch)),
        add_read(command, "--size", "That frames are stretched to (default: 320x256)",
                 [&recipe](const std::string& text) { read_encoder_size(text, recipe); })
            ->type_name("WxH"),
        command
            .add_option("--gradient-weight", recipe.gradient_weight,
                        "In the loss; 0 for plain absolute error (default: 1)")
            ->type_name("X")
            ->check(CLI::Number.description("")),
        add_read(command, "--from", "Learn from each video from here on",
                 [&run](const std::string& text) { run.from = parse_time(text); })
            ->type_name("TIME"),
        add_read(command, "--to", "And up to here",
                 [&run](const std::string& text) { run.to = parse_time(text); })
            ->type_name("TIME"),
    };
    for (CLI::Option* option : own) option->group(encoder_group);
    command.callback([&] { refuse_options_of_other_methods(command, request.recipe.method); });
}

Faults run_encoder_training(const Request& request, const std::function<void()>& clear_line) {
    const auto remark = [&](const std::string& line) {
        clear_line();
        if (!request.quiet) print_message(line);
    };
    const EncoderListener listener{
        .on_start =
            [&](const EncoderOutset& outset) {
                clear_line();
                for (const auto& warning : outset.warnings) print_message("warning: " + warning);
                for (const auto& error : outset.errors) print_message(error);
                if (outset.steps_done > 0) {
                    remark(fmt::format("resuming after step {}", outset.steps_done));
                }
            },
        .on_loss = [&](int step,
                       double loss) { remark(fmt::format("step {}: loss {:.5f}", step, loss)); }};

    const Job& job = request.job;
    EncoderRecipe recipe = request.encoder;
    recipe.seed = request.study.seed;
    const EncoderTraining training =
        train_encoder(request.inputs, job.output, recipe, job.overwrite, job.run, listener);
    clear_line();
    const EncoderOutset& outset = training.outset;
    const std::string line =
        fmt::format("autoencoder trained for {} on {} of {} -> {}, {}",
                    counted(training.steps, "step"), counted(outset.frames, "frame"),
                    counted(outset.videos, "video"), job.output.native(), training.sheet.native());
    if (!request.quiet) print(printable(line) + '\n');
    return {.failed = !outset.errors.empty(), .damaged = outset.damaged};
}

}  // namespace keyreel::cli
