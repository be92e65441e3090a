#pragma once

#include <string>
#include <vector>

#include "folders/search.hpp"
#include "keyreel/analysis.hpp"

namespace keyreel::job {

/// What tells one source from another, from any working folder: an absolute path, or a URL
/// without its password.
[[nodiscard]] std::string source_address(const std::string& input);

[[nodiscard]] Recording addresses_of(const Recording& recording);

/// The name of the video's result folder: "trip" for "trip.mp4", "trip-joined" if parts follow.
[[nodiscard]] std::string plain_folder_name(const Recording& recording);

/// The name when the plain one is not free: "trip-1a2b3c4d". It depends only on the address.
[[nodiscard]] std::string unique_folder_name(const Recording& recording);

/// `inputs` in order, each source once, with each folder replaced by the videos under it.
[[nodiscard]] std::vector<FoundVideo> find_videos(const std::vector<std::string>& inputs);

/// The error for a folder in which nothing was a video.
[[nodiscard]] std::string no_videos_in(const std::string& folder);

}  // namespace keyreel::job
