#pragma once

#include <filesystem>
#include <string>

#include "job/inputs.hpp"
#include "keyreel/job.hpp"
#include "output/json.hpp"

namespace keyreel::job {

/// Throws OptionError for options that are wrong whatever the video.
void check_options(const Job& job);
void check_options(const RunOptions& run);

/// As `run_job`.
[[nodiscard]] Result run_video(const FoundVideo& video, const Job& job);

/// The Result for a summary that lies in `directory`.
[[nodiscard]] Result make_result(const std::string& input, Outcome outcome,
                                 const std::filesystem::path& directory, output::Json summary);

/// The same with only the warnings and lost ranges of the job's sections.
[[nodiscard]] Result job_result(const FoundVideo& video, const Job& job, Outcome outcome,
                                const std::filesystem::path& directory, output::Json summary);

}  // namespace keyreel::job
