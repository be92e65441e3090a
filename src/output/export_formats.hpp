#pragma once

#include <string>
#include <string_view>

#include "core/video_index.hpp"
#include "output/export.hpp"

// The writers behind `write_export`, and what they share.

namespace keyreel::output {

void write_otio(const Summary& summary, const ExportContext& context);
void write_fcpxml(const Summary& summary, const ExportContext& context);
void write_edl(const Summary& summary, const ExportContext& context);
void write_csv(const Summary& summary, const ExportContext& context);
void write_chapters(const Summary& summary, const ExportContext& context);
void write_sprites(const Summary& summary, const ExportContext& context);
void write_gif(const Summary& summary, const ExportContext& context);

/// Throws InputError: the summary has none of `sections`, and `commands` would add them.
[[noreturn]] void fail_for_lack_of(std::string_view sections, std::string_view commands,
                                   const ExportContext& context);

/// The frames of each of the skim's clips. Throws InputError for a clip that holds none.
[[nodiscard]] std::vector<FrameRange> clip_frames(const Skim& skim, const VideoIndex& index,
                                                  const ExportContext& context);

/// The file name of a path or URL as one line of UTF-8 that XML can hold too.
[[nodiscard]] std::string display_name(const std::string& path);

/// Rounded up, so that a player that seeks to a frame's time does not show the frame before.
[[nodiscard]] std::int64_t milliseconds(Time time);

inline constexpr std::string_view webvtt_header = "WEBVTT\n";

/// One cue and the blank line before it. `text` must hold no markup.
[[nodiscard]] std::string webvtt_cue(TimeRange time, std::string_view text);

}  // namespace keyreel::output
