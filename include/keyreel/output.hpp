#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "keyreel/summary.hpp"

namespace keyreel {

enum class ImageFormat : std::uint8_t { jpg, png, webp };

/// The file name extension, without its dot.
[[nodiscard]] std::string_view to_string(ImageFormat format);

enum class ExportFormat : std::uint8_t { otio, fcpxml, edl, csv, chapters, vtt, gif };

/// The name that `--format` takes.
[[nodiscard]] std::string_view to_string(ExportFormat format);

/// The name that summary.json uses.
[[nodiscard]] std::string_view to_string(Transition transition);

/// Reads a summary.json. Throws InputError, naming the entry that is wrong.
[[nodiscard]] Summary read_summary(const std::filesystem::path& file);

/// `text` made safe for a terminal or a log: control characters and bytes that are not UTF-8
/// become \xNN.
[[nodiscard]] std::string printable(std::string_view text);

}  // namespace keyreel
