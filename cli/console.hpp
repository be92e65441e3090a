#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "command_line.hpp"
#include "keyreel/job.hpp"

namespace keyreel::cli {

/// One line on stderr. `message` may hold any bytes.
void print_message(std::string_view message);

/// One line on stderr for each.
void print_warnings(const std::string& input, const std::vector<std::string>& warnings);

/// The result on stdout, its warnings or its error on stderr. Throws OutputError if stdout fails.
void print_result(const Result& result, const Request& request);

/// One line on stdout. Throws OutputError if that fails.
void print_path(const std::filesystem::path& path);

}  // namespace keyreel::cli
