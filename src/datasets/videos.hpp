#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "datasets/dataset.hpp"

// Finding the videos that labels speak of, and their lengths.

namespace keyreel::datasets {

/// The videos under a folder, by name.
class VideoFiles {
public:
    explicit VideoFiles(std::filesystem::path root);

    /// The files that fit `name` best; more than one if it is ambiguous. It may lack folders, have
    /// another extension or none, and any letter case. Of namesakes, those in the folder `near`
    /// win.
    [[nodiscard]] std::vector<std::filesystem::path> find(const std::string& name,
                                                          const std::filesystem::path& near) const;

    /// The one video of that name in whatever folder. Empty if there are none or several.
    [[nodiscard]] std::filesystem::path only_namesake(const std::string& name) const;

    /// Its path from the root.
    [[nodiscard]] std::string name_of(const std::filesystem::path& file) const;

private:
    /// Of the files named `file_name`, those that `written_folder` fits best.
    [[nodiscard]] std::vector<std::filesystem::path> best_in(
        const std::filesystem::path& written_folder, const std::filesystem::path& file_name,
        const std::filesystem::path& near) const;

    std::filesystem::path root_;
    /// By caseless name, with and without the extension.
    std::multimap<std::string, std::filesystem::path> files_;
};

/// A name from labels as a path, whichever way its slashes lean.
[[nodiscard]] std::filesystem::path as_written_path(std::string name);

struct VideoLength {
    double seconds = 0;
    std::int64_t frames = 0;
    bool has_lost = false;     ///< The file shows that some of its video is gone.
    double whole_seconds = 0;  ///< With what is known to be gone from its end.
};

/// For each of the data set's videos; absent if it is missing or can't be read.
using VideoLengths = std::vector<std::optional<VideoLength>>;

/// Indexes the videos in parallel, and decodes nothing. One without a file is noted as missing,
/// and one that can't be read as an error.
[[nodiscard]] VideoLengths measure_videos(Dataset& dataset, const RunOptions& run);

/// The same for a published set, after giving each video the file of its name under `root`.
[[nodiscard]] VideoLengths find_and_measure_videos(Dataset& dataset,
                                                   const std::filesystem::path& root,
                                                   const RunOptions& run);

/// Whether two lengths, in seconds, differ by more than rounding and coding explain.
[[nodiscard]] bool are_far_apart(double a, double b);

/// Warns of each video that is much longer or shorter than its labels.
void compare_lengths(Dataset& dataset, const VideoLengths& lengths);

}  // namespace keyreel::datasets
