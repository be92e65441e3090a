#pragma once

#include <filesystem>
#include <memory>

#include "job/claim.hpp"
#include "keyreel/job.hpp"
#include "media/video.hpp"
#include "output/json.hpp"

namespace keyreel::job {

/// `path`, or the summary.json in it if it is a folder.
[[nodiscard]] std::filesystem::path summary_file(const std::filesystem::path& path);

/// A summary that may have been edited, checked against its video and completed from it.
class OpenedSummary {
public:
    /// Writes nothing. Throws InputError, naming the entry that is wrong, OptionError and
    /// Cancelled.
    OpenedSummary(const std::filesystem::path& file, const RenderOptions& options);
    OpenedSummary(const OpenedSummary&) = delete;
    OpenedSummary& operator=(const OpenedSummary&) = delete;
    ~OpenedSummary() = default;

    /// The folder from which the summary's names count.
    [[nodiscard]] const std::filesystem::path& home() const { return home_; }

    /// With its times settled, and its paths as they were typed unless the options name the source.
    [[nodiscard]] const output::Json& document() const { return document_; }

    /// The same with absolute paths, for use from another folder.
    [[nodiscard]] output::Json portable_document() const;

    [[nodiscard]] const Identity& source() const { return source_; }
    [[nodiscard]] media::Video& video() { return *video_; }

    /// Holds the warnings and lost ranges of what has been decoded so far.
    [[nodiscard]] Summary damage_met() const;

private:
    std::filesystem::path home_;
    output::Json document_;
    RunOptions run_;  ///< The video refers to them.
    Identity source_{Recording("")};
    std::unique_ptr<media::Video> video_;
};

}  // namespace keyreel::job
