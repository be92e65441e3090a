#pragma once

#include <optional>
#include <string>
#include <vector>

#include "keyreel/job.hpp"

namespace keyreel::cli {

/// What the user asked for.
struct Request {
    std::vector<std::string> inputs;
    Job job;
    bool demo = false;
    bool json = false;
    bool quiet = false;
};

/// Reads the arguments after the program's name. Absent if they asked for the help or the
/// version, which is then printed. Throws OptionError.
[[nodiscard]] std::optional<Request> parse_command_line(std::vector<std::string> arguments);

}  // namespace keyreel::cli
