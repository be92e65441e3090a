#include "output/export.hpp"

#include <fmt/format.h>
#include <array>

#include "keyreel/error.hpp"
#include "output/export_formats.hpp"
#include "output/text.hpp"

namespace keyreel {
namespace {

struct Writer {
    std::string_view name;
    void (*write)(const Summary&, const output::ExportContext&);
};

const Writer& writer_of(ExportFormat format) {
    static constexpr std::array writers{Writer{"otio", output::write_otio},
                                        Writer{"fcpxml", output::write_fcpxml},
                                        Writer{"edl", output::write_edl},
                                        Writer{"csv", output::write_csv},
                                        Writer{"chapters", output::write_chapters},
                                        Writer{"vtt", output::write_sprites},
                                        Writer{"gif", output::write_gif}};
    return writers.at(static_cast<std::size_t>(format));
}

}  // namespace

std::string_view to_string(ExportFormat format) { return writer_of(format).name; }

namespace output {

void write_export(const Summary& summary, ExportFormat format, const ExportContext& context) {
    writer_of(format).write(summary, context);
}

void fail_for_lack_of(std::string_view sections, std::string_view commands,
                      const ExportContext& context) {
    throw InputError(fmt::format("{}: has no {} to export; run {} on the video first",
                                 context.summary_name, sections, commands));
}

std::vector<FrameRange> clip_frames(const Skim& skim, const VideoIndex& index,
                                    const ExportContext& context) {
    std::vector<FrameRange> clips;
    for (const auto& [start, end] : skim.clips) {
        const FrameRange frames{index.first_frame_from(start), index.first_frame_from(end)};
        if (frames.empty()) {
            throw InputError(fmt::format("{}: skim.clips[{}] holds no frame of the video",
                                         context.summary_name, clips.size()));
        }
        clips.push_back(frames);
    }
    return clips;
}

std::string display_name(const std::string& path) {
    constexpr std::string_view substitute = "\uFFFD";
    std::string name = plain_text(file_name(path), substitute);
    for (const std::string_view not_in_xml : {"\uFFFE", "\uFFFF"}) {
        while (name.find(not_in_xml) != std::string::npos) {
            name.replace(name.find(not_in_xml), not_in_xml.size(), substitute);
        }
    }
    return name;
}

std::int64_t milliseconds(Time time) {
    return -Time{-time.ticks, time.base}.floor_to({1, 1000}).ticks;
}

std::string webvtt_cue(TimeRange time, std::string_view text) {
    const auto stamp = [](Time instant) {
        const std::int64_t total = milliseconds(instant);
        return fmt::format("{:02}:{:02}:{:02}.{:03}", total / 3'600'000, total / 60'000 % 60,
                           total / 1000 % 60, total % 1000);
    };
    return fmt::format("\n{} --> {}\n{}\n", stamp(time.start), stamp(time.end), text);
}

}  // namespace output
}  // namespace keyreel
