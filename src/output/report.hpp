#pragma once

#include <filesystem>
#include <string>

#include "output/json.hpp"

namespace keyreel::output {

/// The whole of report.html for a valid summary document. `folder` is where the page and the
/// summary's files will lie in the end: the page finds the source from there.
[[nodiscard]] std::string make_report(const Json& summary, const std::filesystem::path& folder);

}  // namespace keyreel::output
