#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <string>

#include "command_line.hpp"

namespace keyreel::cli {

/// Gives the options to change, and is called only if the user names one of them.
using FusionToChange = std::function<FusionOptions&()>;

/// How the visual and deep features are measured: --backbone and --object-rate.
void add_measuring_options(CLI::App& command, const FusionToChange& fusion);

/// Those, and --features.
void add_fusion_options(CLI::App& command, const FusionToChange& fusion);

/// --device and --weights.
void add_network_options(CLI::App& command, RunOptions& run);

/// --model.
void add_model_option(CLI::App& command, Request& request, const std::string& help);

/// All that says how key frames and a skim are chosen.
void add_method_options(CLI::App& command, Request& request);

}  // namespace keyreel::cli
