#pragma once

#include <CLI/CLI.hpp>

#include "command_line.hpp"

// Each lets a command's options fill `request`.

namespace keyreel::cli {

void add_feature_options(CLI::App& command, Request& request);
void add_train_options(CLI::App& command, Request& request);
void add_evaluate_options(CLI::App& command, Request& request);

}  // namespace keyreel::cli
