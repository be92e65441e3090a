#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "arrays/arrays.hpp"
#include "datasets/dataset.hpp"

// One reader for each layout. They throw InputError and Cancelled, and leave the videos in any
// order. `root` is the folder under which the videos lie.

namespace keyreel::datasets {

namespace fs = std::filesystem;

/// The rate of labels of which neither their file nor a video tells one.
inline constexpr double usual_frame_seconds = 1.0 / 30;

[[nodiscard]] Dataset read_tvsum_mat(const arrays::Node& file, const fs::path& root,
                                     const RunOptions& run);

/// Whether it starts as TVSum's table of scores does.
[[nodiscard]] bool is_tvsum_tsv(const fs::path& file);
[[nodiscard]] Dataset read_tvsum_tsv(const fs::path& file, const fs::path& root,
                                     const RunOptions& run);

/// `files` has one MATLAB file for each video.
[[nodiscard]] Dataset read_summe(std::vector<fs::path> files, const fs::path& root,
                                 const RunOptions& run);

/// Whether `folder` holds VIDEO/user*/, as the UserSummary folder of OVP and VSUMM does.
[[nodiscard]] bool has_keyframe_folders(const fs::path& folder);
[[nodiscard]] Dataset read_keyframe_folders(const fs::path& folder, const fs::path& root,
                                            const RunOptions& run);

/// An HDF5 file with a group of features and labels for each video.
[[nodiscard]] Dataset read_feature_store(const fs::path& file, const RunOptions& run);

/// Whether its header is that of people's clips, and not of keyreel's export.
[[nodiscard]] bool is_clips_csv(const fs::path& file);
[[nodiscard]] Dataset read_clips_csvs(std::span<const fs::path> files, const fs::path& root,
                                      const RunOptions& run);

/// What lies right in `folder`, in natural order; nothing if it can't be read.
[[nodiscard]] std::vector<fs::path> subfolders_of(const fs::path& folder);
[[nodiscard]] std::vector<fs::path> files_in(const fs::path& folder, std::string_view extensions);

}  // namespace keyreel::datasets
