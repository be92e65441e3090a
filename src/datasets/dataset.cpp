// Recognises a data set's layout from a path.

#include "datasets/dataset.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <functional>

#include "datasets/layouts.hpp"
#include "datasets/sheet.hpp"
#include "datasets/stored.hpp"
#include "folders/search.hpp"
#include "output/text.hpp"

namespace keyreel::datasets {
namespace {

bool name_has(const fs::path& path, std::string_view word) {
    return output::lower_case(path.filename()).find(word) != std::string::npos;
}

/// Each of `names` stands between spaces.
bool is_named(const fs::path& path, std::string_view names) {
    return names.find(' ' + output::lower_case(path.filename()) + ' ') != std::string_view::npos;
}

bool is_user_summary(const fs::path& folder) {
    return name_has(folder, "user") && name_has(folder, "summar");
}

/// Whether a set keeps its labels in a folder of this name, beside that of its videos.
bool is_for_labels(const fs::path& folder) {
    return is_named(folder, " gt data matlab labels annotations ") || is_user_summary(folder);
}

/// `folder`, and those in it that may hold labels.
std::vector<fs::path> label_folders(const fs::path& folder) {
    std::vector<fs::path> folders = subfolders_of(folder);
    std::erase_if(folders, std::not_fn(is_for_labels));
    folders.insert(folders.begin(), folder);
    return folders;
}

/// The set's folder, given the one that holds its labels.
fs::path root_for(const fs::path& folder) {
    if (!is_for_labels(folder)) return folder;
    const auto is_for_videos = [](const fs::path& other) { return name_has(other, "video"); };
    const bool is_part = is_named(folder, " gt matlab ") || is_user_summary(folder) ||
                         std::ranges::any_of(subfolders_of(folder.parent_path()), is_for_videos);
    return is_part ? folder.parent_path() : folder;
}

/// "trip.labels.csv" as the report page saves it, or "labels (1).csv". Such a file is never passed
/// over: reading it says what is wrong.
bool is_named_as_labels(const fs::path& file) {
    const std::string stem = '.' + output::lower_case(file.stem());
    return has_extension(file, " csv ") && stem.substr(stem.rfind('.')).starts_with(".labels");
}

bool has_variable(const fs::path& file, const std::string& name) {
    try {
        return open_arrays(file)->find(name) != nullptr;
    } catch (const InputError&) {
        return false;
    }
}

/// TVSum, SumMe, OVP or VSUMM, if their labels lie right in `folder`.
std::optional<Dataset> read_published_labels(const fs::path& folder, bool with_tables,
                                             const RunOptions& run) {
    const std::vector<fs::path> matlab = files_in(folder, " mat ");
    if (!matlab.empty() &&
        (is_named(folder, " gt ") || has_variable(matlab.front(), "user_score"))) {
        return read_summe(matlab, root_for(folder), run);
    }
    for (const fs::path& file : matlab) {
        if (name_has(file, "tvsum50") || has_variable(file, "tvsum50")) {
            return read_tvsum_mat(*open_arrays(file), root_for(folder), run);
        }
    }
    if (has_keyframe_folders(folder)) return read_keyframe_folders(folder, root_for(folder), run);
    if (!with_tables) return std::nullopt;
    for (const fs::path& file : files_in(folder, " tsv ")) {
        if (is_tvsum_tsv(file) && !is_clips_csv(file)) {
            return read_tvsum_tsv(file, root_for(folder), run);
        }
    }
    return std::nullopt;
}

/// The same, with the segments that the set's folder stores.
std::optional<Dataset> read_published(const fs::path& folder, bool with_tables,
                                      const RunOptions& run) {
    std::optional<Dataset> dataset = read_published_labels(folder, with_tables, run);
    if (!dataset) return std::nullopt;
    return with_stored_segments(*std::move(dataset), root_for(folder));
}

/// The same, also in the folders that such a set has. TVSum's MATLAB file goes before its table,
/// which has no clock.
std::optional<Dataset> read_published_set(const fs::path& folder, const RunOptions& run) {
    for (const bool with_tables : {false, true}) {
        for (const fs::path& place : label_folders(folder)) {
            if (auto dataset = read_published(place, with_tables, run)) return dataset;
        }
    }
    return std::nullopt;
}

/// The user's own labels in `sheets` or, without any, the folder's one HDF5 file.
std::optional<Dataset> read_unpublished(const fs::path& folder, const std::vector<fs::path>& sheets,
                                        const RunOptions& run) {
    if (!sheets.empty()) return read_clips_csvs(sheets, root_for(folder), run);
    const std::vector<fs::path> stores = files_in(folder, hdf5_extensions);
    if (stores.size() > 1) {
        throw InputError(fmt::format("{}: holds several HDF5 files; name one, such as {}",
                                     folder.string(), stores.front().string()));
    }
    if (!stores.empty()) return read_feature_store(stores.front(), run);
    return std::nullopt;
}

/// `sheets` are the text files that may hold a user's labels. One that lists videos without clips
/// may be meant as labels or be something else, so it gets a warning.
std::optional<Dataset> read_folder(const fs::path& folder, const std::vector<fs::path>& sheets,
                                   const RunOptions& run) {
    if (auto dataset = read_published_set(folder, run)) return dataset;
    std::vector<fs::path> labels;
    std::vector<std::string> faults;
    for (const fs::path& file : sheets) {
        if (is_named_as_labels(file) || is_clips_csv(file)) {
            labels.push_back(file);
        } else if (std::string fault = fault_in_clips_header(file); !fault.empty()) {
            faults.push_back(std::move(fault));
        }
    }
    std::optional<Dataset> dataset = read_unpublished(folder, labels, run);
    if (dataset) {
        for (const std::string& fault : faults)
            dataset->warnings.push_back(fault + " if it holds labels");
    }
    return dataset;
}

/// Tries the folder, then the set that it may be a part of, or the one that it may wrap.
std::optional<Dataset> read_around(const fs::path& folder, const RunOptions& run) {
    if (auto dataset = read_folder(folder, files_under(folder, sheet_extensions), run)) {
        return dataset;
    }
    const fs::path parent = folder.parent_path();
    if (is_for_labels(folder) || is_named(folder, " video videos thumbnail database ")) {
        // Not all that lies under it: the parent of "Videos" is often a person's home.
        std::vector<fs::path> sheets;
        for (const fs::path& place : label_folders(parent)) {
            std::ranges::copy(files_in(place, sheet_extensions), std::back_inserter(sheets));
        }
        return read_folder(parent, sheets, run);
    }
    for (const fs::path& above : {parent, parent.parent_path()}) {
        if (is_user_summary(above)) return read_published(above, false, run);
    }
    for (const fs::path& beside : subfolders_of(parent)) {
        if (is_user_summary(beside)) return read_published(beside, false, run);
    }
    const std::vector<fs::path> inner = subfolders_of(folder);
    return inner.size() == 1 ? read_published_set(inner.front(), run) : std::nullopt;
}

Dataset read_label_file(const fs::path& file, const RunOptions& run) {
    const fs::path root = root_for(file.parent_path());
    if (has_extension(file, hdf5_extensions)) return read_feature_store(file, run);
    if (has_extension(file, " mat ")) {
        const arrays::NodePtr variables = open_arrays(file);
        if (variables->find("user_score"))
            return with_stored_segments(read_summe({file}, root, run), root);
        if (variables->find("tvsum50"))
            return with_stored_segments(read_tvsum_mat(*variables, root, run), root);
        variables->fail("has neither TVSum's 'tvsum50' nor SumMe's 'user_score'");
    }
    if (has_video_extension(file)) {
        throw InputError(file.string() +
                         ": a video, not a data set; name its folder or its labels");
    }
    if (!is_clips_csv(file)) {
        if (is_tvsum_tsv(file)) return with_stored_segments(read_tvsum_tsv(file, root, run), root);
        if (name_has(file, "info")) {
            if (auto dataset = read_published(file.parent_path(), true, run)) {
                return *std::move(dataset);
            }
        }
    }
    return read_clips_csvs({&file, 1}, root, run);
}

/// Absolute and without "..", so that folders have names and parents. A link keeps its own name.
fs::path resolved(const fs::path& path) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error) throw InputError(path.string() + ": " + error.message());
    if (fs::is_other(status)) throw InputError(path.string() + ": not a file or a folder");
    if (fs::is_directory(status)) (void)entries_of(path, error);
    if (error) throw InputError(path.string() + ": " + error.message());
    const fs::path whole = fs::absolute(path);
    const bool has_name =
        whole.has_filename() && whole.filename() != "." && whole.filename() != "..";
    return has_name ? fs::canonical(whole.parent_path()) / whole.filename() : fs::canonical(whole);
}

/// Names the table that may have been meant as labels, if there is one.
[[noreturn]] void fail_for_no_labels(const fs::path& path) {
    if (fs::is_directory(path)) {
        for (const fs::path& file : files_under(path, sheet_extensions)) {
            const std::string fault = fault_in_clips_header(file);
            if (!fault.empty()) throw InputError(fault);
        }
    }
    throw InputError(path.string() +
                     ": no labels found; expected a CSV of video,user,start,end, TVSum's .mat "
                     "or .tsv, SumMe's GT, a UserSummary folder or an HDF5 file");
}

std::vector<fs::path> entries_where(const fs::path& folder, const auto& is_wanted) {
    std::error_code ignored;
    std::vector<fs::path> entries = entries_of(folder, ignored);
    std::erase_if(entries, [&](const fs::path& entry) {
        return !is_wanted(entry, fs::status(entry, ignored));
    });
    return entries;
}

}  // namespace

std::vector<fs::path> subfolders_of(const fs::path& folder) {
    return entries_where(
        folder, [](const fs::path&, fs::file_status status) { return fs::is_directory(status); });
}

std::vector<fs::path> files_in(const fs::path& folder, std::string_view extensions) {
    return entries_where(folder, [&](const fs::path& file, fs::file_status status) {
        return fs::is_regular_file(status) && has_extension(file, extensions);
    });
}

Dataset read_dataset(const fs::path& path, const RunOptions& run) {
    const fs::path place = resolved(path);
    std::optional<Dataset> dataset =
        fs::is_directory(place) ? read_around(place, run) : read_label_file(place, run);
    if (!dataset || dataset->videos.empty()) fail_for_no_labels(path);
    std::ranges::sort(dataset->videos, {}, &LabelledVideo::name);
    std::ranges::sort(dataset->missing);
    const auto twice = std::ranges::adjacent_find(dataset->videos, {}, &LabelledVideo::name);
    if (twice != dataset->videos.end()) {
        throw InputError(fmt::format("{}: has the video '{}' twice", path.string(), twice->name));
    }
    return *std::move(dataset);
}

}  // namespace keyreel::datasets
