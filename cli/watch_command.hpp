#pragma once

#include <CLI/CLI.hpp>

#include "command_line.hpp"
#include "commands.hpp"

namespace keyreel::cli {

void add_watch_options(CLI::App& command, Request& request);

/// `keyreel watch`.
[[nodiscard]] Faults run_watch(const Request& request);

}  // namespace keyreel::cli
