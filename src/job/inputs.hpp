#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "keyreel/analysis.hpp"
#include "keyreel/error.hpp"

namespace keyreel::job {

/// Why an input is thought to be a video, which decides what is said when it is none.
enum class Evidence : std::uint8_t {
    named,      ///< By the user. Every fault is reported.
    extension,  ///< Found in a folder. Passed over if it holds only sound.
    none,       ///< Found in a folder, of an unknown kind. Passed over if it cannot be read.
};

struct FoundVideo {
    Recording recording;
    Evidence evidence = Evidence::named;
    bool has_namesake = false;  ///< Another video in the batch would get the same folder.
    std::string error;          ///< Set for a folder that is unreadable or holds no video.
    std::size_t origin = 0;     ///< Which of the batch's inputs led to it.

    /// The file, or the first part.
    [[nodiscard]] const std::string& input() const { return recording.parts.front(); }
};

/// Whether a file that fails with `error` is left out in silence.
[[nodiscard]] bool is_passed_over(const FoundVideo& video, const InputError& error);

/// What tells one source from another, from any working folder: an absolute path, or a URL
/// without its password.
[[nodiscard]] std::string source_address(const std::string& input);

[[nodiscard]] Recording addresses_of(const Recording& recording);

/// The name of the video's result folder: "trip" for "trip.mp4", "trip-joined" if parts follow.
[[nodiscard]] std::string plain_folder_name(const Recording& recording);

/// The name when the plain one is not free: "trip-1a2b3c4d". It depends only on the address.
[[nodiscard]] std::string unique_folder_name(const Recording& recording);

[[nodiscard]] bool has_video_extension(const std::filesystem::path& file);

/// The order in which cameras and people number files: "part2" before "part10", and the chapters
/// of one GoPro recording before the next recording.
[[nodiscard]] bool in_natural_order(const std::filesystem::path& a, const std::filesystem::path& b);

/// `inputs` as the parts of one recording, each folder replaced by the videos under it.
/// Throws InputError for a folder that has none.
[[nodiscard]] Recording join_inputs(const std::vector<std::string>& inputs, const RunOptions& run);

/// `inputs` in order, each source once, with each folder replaced by the videos under it.
[[nodiscard]] std::vector<FoundVideo> find_videos(const std::vector<std::string>& inputs);

/// The error for a folder in which nothing was a video.
[[nodiscard]] std::string no_videos_in(const std::string& folder);

}  // namespace keyreel::job
