#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "keyreel/analysis.hpp"
#include "keyreel/method.hpp"
#include "keyreel/recipe.hpp"

namespace keyreel {

/// The labelled videos that training and evaluation work on, and how they go about it.
struct Study {
    std::filesystem::path dataset;               ///< A folder or a file of labels.
    std::vector<std::filesystem::path> augment;  ///< More data sets, only ever learned from.
    bool reencode = false;  ///< For `coding`: also where all the videos are HEVC.
    std::uint64_t seed = 0;
    Device device = Device::cpu;
    std::filesystem::path cache;  ///< For features. Empty: keyreel/features in the user's cache.
    RunOptions run;               ///< `from` and `to` don't apply.
};

/// What was found of one data set.
struct DatasetReport {
    std::filesystem::path path;
    std::string layout;
    std::size_t labelled = 0;           ///< Videos, the missing ones too.
    std::vector<std::string> missing;   ///< Their names.
    std::vector<std::string> errors;    ///< "NAME: cause" for each video or row that failed.
    std::vector<std::string> warnings;  ///< Each names its file.
    bool damaged = false;               ///< Some video was lost; a warning says which.
    double seconds = 0;                 ///< Spent on getting features.
};

struct Training {
    Model model;
    std::size_t videos = 0;  ///< That it learned from.
    std::size_t rows = 0;
    std::vector<DatasetReport> datasets;
};

/// Call it before training for `file`. Throws what Model::save() would, and OutputError if the
/// file is there and may be a video or labels.
void check_model_file(const std::filesystem::path& file, bool overwrite);

/// Fits a model on every video of the study that can be read. A data set that stores features in
/// place of videos gives a model for such data sets only.
/// Throws OptionError, InputError and Cancelled.
[[nodiscard]] Training train(const Study& study, const Recipe& recipe = {});

}  // namespace keyreel
