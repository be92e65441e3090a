#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "keyreel/output.hpp"
#include "keyreel/summary.hpp"

namespace keyreel::media {
class Video;
}

namespace keyreel::output {

/// What an export needs beside the summary.
struct ExportContext {
    std::string summary_name;  ///< The summary's file, for messages.

    /// Takes each finished file, on the calling thread. Names are plain ASCII and relative to one
    /// folder, such as "timeline.edl" or "sprites/0001.jpg".
    std::function<void(const std::string& name, std::string_view bytes)> store;

    /// Opens the summary's source, whole. Called at most once, and only for pictures.
    std::function<media::Video&()> open_source;

    std::filesystem::path scratch;  ///< An existing folder for temporary files.
};

/// Writes the files of one format. The paths of the source and its parts must be absolute, or
/// URLs. Throws InputError, naming the command to run, if the summary lacks what the format
/// shows; passes on what the context throws.
void write_export(const Summary& summary, ExportFormat format, const ExportContext& context);

}  // namespace keyreel::output
