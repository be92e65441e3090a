#pragma once

#include <CLI/CLI.hpp>
#include <functional>

#include "command_line.hpp"
#include "commands.hpp"

namespace keyreel::cli {

/// Those options of `train` that only the multiview method has. The others are there already.
void add_encoder_options(CLI::App& command, Request& request);

/// `keyreel train --method multiview`.
[[nodiscard]] Faults run_encoder_training(const Request& request,
                                          const std::function<void()>& clear_line);

}  // namespace keyreel::cli
