#pragma once

#include <filesystem>
#include <string>

#include "core/video_index.hpp"
#include "output/json.hpp"

// How the entries of a summary that may have been edited relate to each other, to the video and
// to the folder. `summary` must be of valid form. Both throw InputError("NAME: ENTRY ...").

namespace keyreel::job {

/// Refuses a file name that leads out of `folder`, by itself or through a link.
void check_file_names(const output::Json& summary, const std::string& name,
                      const std::filesystem::path& folder);

/// Moves each time onto a frame, puts the lists in order and works out what follows from the
/// times. Entries keep their other keys. A summary that keyreel wrote stays as it is.
void settle_times(output::Json& summary, const std::string& name, const VideoIndex& index);

}  // namespace keyreel::job
