#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "keyreel/job.hpp"

namespace keyreel::cli {

enum class Command : std::uint8_t { summarize, keyframes, shots, skim, demo, render, export_to };

/// What the user asked for.
struct Request {
    Command command = Command::summarize;
    std::vector<std::string> inputs;  ///< Videos, or the one summary.
    Job job;                          ///< For a summary, only `output`, `overwrite` and `run`.
    std::vector<std::string> source;  ///< Where a summary's video is now.
    ExportFormat export_format{};
    bool json = false;
    bool quiet = false;
};

/// Reads the arguments after the program's name. Absent if they asked for the help or the
/// version, which is then printed. Throws OptionError.
[[nodiscard]] std::optional<Request> parse_command_line(std::vector<std::string> arguments);

}  // namespace keyreel::cli
