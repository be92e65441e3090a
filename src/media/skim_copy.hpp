#pragma once

#include <filesystem>
#include <stop_token>
#include <string>

#include "core/progress.hpp"
#include "media/skim_cut.hpp"

namespace keyreel::media {

/// Writes the cut's packets as they are. Throws OptionError for a clip that cannot be copied.
void copy_clips(const Cut& cut, const std::filesystem::path& file, Progress& progress,
                const std::stop_token& stop);

/// The extension of the file that copy_clips() writes.
[[nodiscard]] std::string copy_extension(const Cut& cut);

}  // namespace keyreel::media
