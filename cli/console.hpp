#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "command_line.hpp"
#include "keyreel/job.hpp"

namespace keyreel::cli {

/// "1 shot", "2 shots".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

/// On stdout, as it is. Throws OutputError if that fails.
void print(std::string_view text);

/// One line on stderr. `message` may hold any bytes.
void print_message(std::string_view message);

/// One line on stderr for each.
void print_warnings(const std::string& input, const std::vector<std::string>& warnings);

/// The result on stdout, its warnings or its error on stderr. Throws OutputError if stdout fails.
void print_result(const Result& result, const Request& request);

}  // namespace keyreel::cli
