#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "keyreel/analysis.hpp"
#include "keyreel/summary.hpp"
#include "media/video.hpp"

namespace keyreel::media {

/// Writes the skim's clips, one after another, in the container that skim_extension() names,
/// whatever `file` is called. Returns warnings for the user.
///
/// Throws OptionError for clips or a track that cannot be had, and InputError, OutputError and
/// Cancelled. What is then left at `file` is the caller's to remove.
std::vector<std::string> write_skim(Video& video, const Skim& skim,
                                    const std::filesystem::path& file, const RunOptions& run);

/// ".mp4", or for a copy whatever holds its codecs: ".webm", ".mov" or ".mkv".
[[nodiscard]] std::string skim_extension(const Video& video, const Skim& skim);

/// Where a copied clip may start and end, as ascending frames. The two differ where GOPs are open,
/// as x265's and broadcasters' are: the few frames before such a key frame are predicted from it,
/// so a clip may start at the key frame, but must end before those.
struct CopyCuts {
    std::vector<std::int64_t> starts;
    std::vector<std::int64_t> ends;
};

[[nodiscard]] CopyCuts copy_cuts(const Video& video);

}  // namespace keyreel::media
