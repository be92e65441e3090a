#include <fmt/format.h>

#include "media/video.hpp"
#include "output/export_formats.hpp"
#include "output/text.hpp"

namespace keyreel::output {
namespace {

/// Rounded down, as in summary.json.
std::string time_cell(Time time) { return fmt::format("{:.6f}", time.floor_to({}).seconds()); }

std::string range_cells(TimeRange time, FrameRange frames) {
    return fmt::format("{},{},{},{}", time_cell(time.start), time_cell(time.end), frames.first,
                       frames.end);
}

}  // namespace

void write_csv(const Summary& summary, const ExportContext& context) {
    if (!summary.keyframes && !summary.shots && !summary.events && !summary.skim) {
        fail_for_lack_of("key frames, shots or skim", "'keyreel summarize'", context);
    }
    const std::string video = csv_text(display_name(summary.source.path));
    std::string table =
        "video,kind,number,start,end,start_frame,end_frame,transition,score,image\r\n";
    const auto add_rows = [&](std::string_view kind, const auto& items, const auto& cells) {
        std::size_t number = 0;
        for (const auto& item : items) {
            table += fmt::format("{},{},{},{}\r\n", video, kind, ++number, cells(item));
        }
    };
    if (summary.keyframes) {
        add_rows("keyframe", *summary.keyframes, [](const Keyframe& keyframe) {
            return fmt::format("{},,{},,,{:.4f},{}", time_cell(keyframe.time), keyframe.frame,
                               keyframe.score, csv_text(keyframe.image));
        });
    }
    if (summary.shots) {
        add_rows("shot", *summary.shots, [](const Shot& shot) {
            return fmt::format("{},{},,", range_cells(shot.time, shot.frames),
                               to_string(shot.transition));
        });
    }
    if (summary.events) {
        add_rows("event", *summary.events, [](const Event& event) {
            return fmt::format("{},,{:.4f},{}", range_cells(event.time, event.frames),
                               event.keyframe.score, csv_text(event.keyframe.image));
        });
    }
    if (summary.skim) {
        const VideoIndex& index = context.open_source().index();
        add_rows("clip", clip_frames(*summary.skim, index, context), [&](FrameRange frames) {
            return range_cells(index.time(frames), frames) + ",,,";
        });
    }
    context.store("summary.csv", table);
}

}  // namespace keyreel::output
