#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

#include "core/progress.hpp"

namespace keyreel::hub {

/// The server could not be reached, or did not give what was asked for. `what()` is the cause.
class DownloadError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Makes `file` from `url`, unless it is there. It appears only whole and with that SHA-256; until
/// then it grows beside its place, where a later call goes on with it. Of several callers one
/// downloads and the rest wait. Throws DownloadError, OutputError and Cancelled.
void download(const std::string& url, std::string_view sha256, const std::filesystem::path& file,
              Progress& progress);

}  // namespace keyreel::hub
