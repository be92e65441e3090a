#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "job/result_folder.hpp"
#include "keyreel/analysis.hpp"

// Which folder a video's result goes to.

namespace keyreel::job {

/// What is known of a source before it is opened.
struct Identity {
    Recording address;        ///< Absolute paths, or URLs without their passwords.
    std::string fingerprint;  ///< Empty for a URL or a pipe, which would have to be read for it.
};

/// Throws InputError.
[[nodiscard]] Identity identify(const Recording& recording);

/// Locks the source's folder in `output`. A video keeps the folder that it has. Otherwise it gets
/// the plain name if that is free and it has no namesake in its batch, so that order never matters.
[[nodiscard]] std::unique_ptr<ResultFolder> claim_folder(const std::filesystem::path& output,
                                                         const Identity& source, bool has_namesake,
                                                         bool overwrite, const RunOptions& run);

}  // namespace keyreel::job
