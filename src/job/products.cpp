#include "job/products.hpp"

#include "job/inputs.hpp"
#include "media/skim_writer.hpp"
#include "output/report.hpp"

namespace keyreel::job {

std::vector<std::string> stage_skim(media::Video& video, Skim& skim, ResultFolder& folder,
                                    const RunOptions& run) {
    if (skim.clips.empty()) return {};
    auto name = std::filesystem::path(skim.file).lexically_normal();
    if (skim.file.empty() || *name.begin() == private_folder) name = "skim";
    if (!has_video_extension(name)) name += ".mp4";  // The ".2" of "Trip v1.2" is to stay.
    skim.file = name.replace_extension(media::skim_extension(video, skim));
    folder.require_replaceable(skim.file);  // Before the long work.
    const auto file = folder.begin() / "skim";
    auto warnings = media::write_skim(video, skim, file, run);
    folder.stage_file(skim.file, file, file_digest(file));
    return warnings;
}

void stage_report(output::Json& summary, ResultFolder& folder) {
    summary["report"] = report_name;
    folder.stage(report_name, output::make_report(summary, folder.path()));
}

}  // namespace keyreel::job
