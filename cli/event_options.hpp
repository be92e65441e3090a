#pragma once

#include <CLI/CLI.hpp>

#include "keyreel/analysis.hpp"

namespace keyreel::cli {

/// What counts as an event.
void add_event_options(CLI::App& command, EventOptions& options);

/// --events and those, for a command that has the skim's options already.
void add_event_skim_options(CLI::App& command, Sections& sections);

}  // namespace keyreel::cli
