#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "keyreel/analysis.hpp"
#include "keyreel/output.hpp"
#include "keyreel/summary.hpp"

// Analysis with results on disk: each video gets a folder with summary.json and its files.

namespace keyreel {

inline constexpr int max_threads = 1024;

/// What to compute for each video, and where it goes.
struct Job {
    Sections sections;    ///< Key frames come with stills and a storyboard, a skim with its file.
    bool report = false;  ///< Write report.html. One that is there is always brought up to date.
    bool join = false;    ///< The inputs of a batch are the parts of one recording.
    ImageFormat format = ImageFormat::jpg;       ///< Of the stills.
    std::filesystem::path output = "summaries";  ///< Holds one folder for each video.
    bool skip_existing = false;  ///< Keep a result of the same source with the same options.
    bool overwrite = false;      ///< Replace edited summaries, and files that are in the way.
    RunOptions run;
};

enum class Outcome : std::uint8_t { written, skipped, failed };

/// What became of one input. A failed one has only `input` and `error`.
struct Result {
    std::string input;  ///< As named; a URL has its password removed. Of parts, the first.
    Outcome outcome = Outcome::failed;
    std::string error;  ///< "NAME: cause".
    std::filesystem::path directory;
    std::string report;  ///< Its name in `directory`; empty if there is none.
    Summary summary;     ///< As stored, with `warnings` and `lost` of the job's sections only.
    std::string json;    ///< The whole of summary.json on one line, with "directory" added.
};

/// Runs `job` on one recording, in this process. Replaces only the sections that it computes,
/// and leaves the earlier result whole if it fails or is killed. Waits for any other run that is
/// writing to the same folder. Throws OptionError, InputError, OutputError and Cancelled.
Result run_job(const Recording& recording, const Job& job);

/// Runs `job` on files, URLs and the videos under folders, and tells `on_result` about each in
/// the order of the inputs. A bad input gives a failed Result. With more than one video each runs
/// in a forked process, so other threads of the caller should be idle; `job.run.threads` is then
/// the total, and progress is that of the whole batch. Throws OptionError and Cancelled.
void run_batch(const std::vector<std::string>& inputs, const Job& job,
               const std::function<void(const Result&)>& on_result);

/// `inputs` as the parts of one recording, each folder replaced by the videos under it in playing
/// order. Throws InputError for a folder that has none.
[[nodiscard]] Recording join_inputs(const std::vector<std::string>& inputs,
                                    const RunOptions& run = {});

/// For the calls that start from a summary.
struct RenderOptions {
    /// Where the video is now: a file or URL for each part, or their folder. Without it, the local
    /// files that the summary names.
    std::vector<std::string> source;
    std::filesystem::path output;  ///< Empty: with the summary.
    bool overwrite = false;        ///< Replace other edits, and files that are in the way.
    RunOptions run;                ///< `from` and `to` don't apply.
};

/// Makes the stills, storyboard, skim and report of a summary that may have been edited. `summary`
/// is its file or its result folder. `options.output` holds one folder for each video, or is this
/// video's. The result's warnings and lost ranges are those of this call. Throws InputError, which
/// names the wrong entry, OptionError, OutputError and Cancelled, and then has changed nothing.
Result render(const std::filesystem::path& summary, const RenderOptions& options = {});

/// What an export wrote, and the damage that it met in the frames that it needed.
struct Exported {
    std::filesystem::path file;  ///< The main one.
    std::vector<TimeRange> lost;
    std::vector<std::string> warnings;
};

/// Writes such a summary in another format. `options.output` is the main file or its folder.
/// Throws as `render` does.
Exported export_summary(const std::filesystem::path& summary, ExportFormat format,
                        const RenderOptions& options = {});

/// Draws a short clip with cuts and a dissolve, as demo.mp4 in `job.output`, and returns its path.
/// Throws OutputError and Cancelled.
std::filesystem::path write_demo_clip(const Job& job);

/// `input` as it may be shown and stored: a URL loses its password.
[[nodiscard]] std::string public_name(const std::string& input);

}  // namespace keyreel
