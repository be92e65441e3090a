#pragma once

#include <filesystem>
#include <span>
#include <string>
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

/// Gives a published set the change points of the one feature file in `root` that has all of its
/// videos, if there is one. A file that can't be read only gets a warning.
[[nodiscard]] Dataset with_stored_segments(Dataset dataset, const fs::path& root);

/// Whether its header is that of another program's scores.
[[nodiscard]] bool is_scores_csv(const fs::path& file);

/// "FILE: line N: cause" for a table that has a column of videos, and yet is not clips, scores or
/// keyreel's export. Empty for any other file.
[[nodiscard]] std::string fault_in_clips_header(const fs::path& file);

/// Whether its header is that of people's clips, and not of keyreel's export.
[[nodiscard]] bool is_clips_csv(const fs::path& file);
[[nodiscard]] Dataset read_clips_csvs(std::span<const fs::path> files, const fs::path& root,
                                      const RunOptions& run);

/// What lies right in `folder`, in natural order; nothing if it can't be read.
[[nodiscard]] std::vector<fs::path> subfolders_of(const fs::path& folder);
[[nodiscard]] std::vector<fs::path> files_in(const fs::path& folder, std::string_view extensions);

}  // namespace keyreel::datasets
