#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/matrix.hpp"
#include "keyreel/analysis.hpp"
#include "keyreel/feature_table.hpp"

namespace keyreel::datasets {

enum class LabelKind : std::uint8_t {
    grades,     ///< From 1 to 5, as in TVSum.
    choices,    ///< 1 in a person's summary, else 0.
    keyframes,  ///< 1 at a person's key frames, else 0.
};

/// What people said of one video, on a clock of its own: a video at another rate aligns by time.
struct Labels {
    LabelKind kind = LabelKind::choices;
    double frame_seconds = 1.0 / 30;  ///< Label frame i covers that long from i times that long.
    Matrix people;                    ///< A row for each person, a column for each label frame.
    /// For key frames: each person's pictures, in time order.
    std::vector<std::vector<std::filesystem::path>> pictures;
    /// The grade that stands for a score of 0, where scores were spread to become grades.
    float grade_of_zero = 0;
    /// People's summaries, 0 or 1, if they are stored beside `people`. Else it has no rows.
    Matrix summaries;
    /// A stored score for each label frame, for models to learn where no person gave grades.
    std::vector<float> importance;
};

struct LabelledVideo {
    std::string name;                  ///< Unique in its data set.
    std::vector<std::string> aliases;  ///< Other names by which split or score files may know it.
    std::filesystem::path file;        ///< Empty if the video is missing or can't be read.
    Labels labels;
    std::optional<FeatureTable> features;  ///< Those that an HDF5 file stores.
    std::vector<FrameRange> segments;      ///< Stored change points. They tile the label frames.
};

struct Dataset {
    std::string layout;        ///< For people to read: "TVSum", "labels CSV".
    bool best_person = false;  ///< Key-shot F takes the best person, as on SumMe, not the mean.
    std::vector<LabelledVideo> videos;  ///< In an order that only their names decide.
    /// Labelled videos that are not there. Where labels stand without them, also in `videos`.
    std::vector<std::string> missing;
    /// "NAME: cause" for each video that is there but can't be read. It is not in `missing`.
    std::vector<std::string> errors;
    /// The names of missing and unreadable videos that are not in `videos`.
    std::vector<std::string> left_out;
    std::vector<std::string> warnings;
    bool damaged = false;    ///< Labelled video was lost; a warning says which.
    std::string store_name;  ///< Of the HDF5 file that it was read from, if it was.
};

/// Reads the data set that `path`, a folder or a file of labels, is recognised as. It has at
/// least one video. Throws InputError and Cancelled.
[[nodiscard]] Dataset read_dataset(const std::filesystem::path& path, const RunOptions& run);

/// Places in `Dataset::videos`. No video is on both sides, and neither side is empty.
struct Split {
    std::vector<std::size_t> train;
    std::vector<std::size_t> test;
};

/// Reads a JSON or YAML file of splits. Throws InputError.
[[nodiscard]] std::vector<Split> read_splits(const std::filesystem::path& file,
                                             const Dataset& dataset);

/// Reads scores that another program made. For each of the data set's videos it gives a table with
/// the one column "score", whose rows hold until the next, or nothing. Throws InputError.
[[nodiscard]] std::vector<std::optional<FeatureTable>> read_scores(
    const std::filesystem::path& file, const Dataset& dataset);

}  // namespace keyreel::datasets
