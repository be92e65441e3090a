#pragma once

#include <string>
#include <vector>

#include "job/result_folder.hpp"
#include "media/video.hpp"

// The skim's file and the report, made alike after an analysis and from an edited summary.

namespace keyreel::job {

inline constexpr const char* report_name = "report.html";

/// Stages the skim's video and sets `skim.file`. A name that is there already is kept, with the
/// extension that the content needs. A skim without clips gets no video. Returns warnings.
[[nodiscard]] std::vector<std::string> stage_skim(media::Video& video, Skim& skim,
                                                  ResultFolder& folder, const RunOptions& run);

/// Names the report in `summary`, which must otherwise be final, and stages it.
void stage_report(output::Json& summary, ResultFolder& folder);

}  // namespace keyreel::job
