#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "keyreel/autoencoder.hpp"
#include "keyreel/evaluation.hpp"
#include "keyreel/features.hpp"
#include "keyreel/job.hpp"
#include "keyreel/watch.hpp"

namespace keyreel::cli {

enum class Command : std::uint8_t {
    summarize,
    keyframes,
    shots,
    skim,
    events,
    watch,
    demo,
    render,
    export_to,
    features,
    train,
    evaluate
};

/// What the user asked for.
struct Request {
    Command command = Command::summarize;
    std::vector<std::string> inputs;  ///< Videos, or the one summary.
    Job job;                          ///< All commands use its `output`, `overwrite` and `run`.
    std::vector<std::string> source;  ///< Where a summary's video is now.
    ExportFormat export_format{};
    std::optional<std::string> model;  ///< The file of `job.sections.model`, which is not read yet.
    FeatureOptions features;
    Study study;  ///< Its `run` is the job's.
    Recipe recipe;
    Comparison comparison;
    EncoderRecipe encoder;
    WatchOptions watch;
    bool json = false;
    bool quiet = false;
};

/// Reads the arguments after the program's name. Absent if they asked for the help or the
/// version, which is then printed. Throws OptionError.
[[nodiscard]] std::optional<Request> parse_command_line(std::vector<std::string> arguments);

}  // namespace keyreel::cli
