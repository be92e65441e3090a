#pragma once

#include <functional>

#include "command_line.hpp"

namespace keyreel::cli {

/// What went wrong in a command that still ran to its end.
struct Faults {
    bool failed = false;   ///< An input could not be used.
    bool damaged = false;  ///< Video was lost.
};

/// Runs the request and prints what comes of it, calling `clear_line` first each time.
/// Throws keyreel's errors.
[[nodiscard]] Faults run_command(Request request, const std::function<void()>& clear_line);

}  // namespace keyreel::cli
