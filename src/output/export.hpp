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
    /// folder. The last is the main file, "sprites.vtt"; any others are in a subfolder.
    std::function<void(const std::string& name, std::string_view bytes)> store;

    /// Opens the summary's source, whole. Called at most once, for pictures or exact frames.
    std::function<media::Video&()> open_source;

    std::filesystem::path scratch;  ///< An existing folder for temporary files.
};

/// Writes the files of one format. Throws InputError, naming the command to run, if the summary
/// lacks what the format shows; passes on what the context throws.
void write_export(const Summary& summary, ExportFormat format, const ExportContext& context);

}  // namespace keyreel::output
