#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "keyreel/analysis.hpp"
#include "keyreel/error.hpp"

// Finding the user's files under a folder, in natural order. Hidden entries and keyreel's own
// output are left out.

namespace keyreel {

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

/// Never stills, sound or text. A folder that can't be read is among them, with its error.
[[nodiscard]] std::vector<FoundVideo> videos_under(const std::filesystem::path& folder);

/// The files for which has_extension() holds. Passes over folders that can't be read.
[[nodiscard]] std::vector<std::filesystem::path> files_under(const std::filesystem::path& folder,
                                                             std::string_view extensions);

/// What lies right in `folder`, keyreel's output too. Sets `error` if that may not be all.
[[nodiscard]] std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder,
                                                            std::error_code& error);

/// In any letter case. Each of `extensions` stands between spaces: " csv tsv ".
[[nodiscard]] bool has_extension(const std::filesystem::path& file, std::string_view extensions);

[[nodiscard]] bool has_video_extension(const std::filesystem::path& file);

/// The order in which cameras and people number files: "part2" before "part10", and the chapters
/// of one GoPro recording before the next recording.
[[nodiscard]] bool in_natural_order(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace keyreel
