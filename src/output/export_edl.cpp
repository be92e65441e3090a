#include <glib.h>

#include <fmt/format.h>
#include <algorithm>
#include <filesystem>
#include <set>

#include "output/export_edit_list.hpp"
#include "output/export_formats.hpp"

namespace keyreel::output {
namespace {

constexpr std::size_t most_reel_letters = 8;
constexpr long most_title_letters = 70;

/// From the files' names if that gives each its own, else numbered.
std::vector<std::string> reel_names(const EditList& list) {
    std::set<std::string> taken{"", "AX", "BL", "BLK", "BLACK", "BARS"};  // Not files, in an EDL.
    std::vector<std::string> names;
    bool clash = false;
    for (const Reel& reel : list.reels) {
        std::string& name = names.emplace_back();
        for (const char letter : std::filesystem::path(reel.name).stem().string()) {
            if (g_ascii_isalnum(letter) && name.size() < most_reel_letters) {
                name += g_ascii_toupper(letter);
            }
        }
        clash |= !taken.insert(name).second;
    }
    for (std::size_t reel = 0; clash && reel < names.size(); ++reel) {
        names[reel] = fmt::format("REEL{:03}", reel + 1);
    }
    return names;
}

/// The edits with their source frames as times of day, cut in two at midnight: an event that ends
/// at an earlier timecode than it starts has a negative length to some readers. A reel of over a
/// day counts its hours on instead, or two of its frames would share a label.
std::vector<Edit> events_of(const EditList& list) {
    std::vector<Edit> events;
    for (const Edit& edit : list.edits) {
        const Reel& reel = list.reels[edit.reel];
        const std::int64_t day = clock_of(reel, list).frames_per_day();
        for (std::int64_t first = edit.source.first; first < edit.source.end;) {
            const bool wraps = reel.frames.size() <= day;
            const std::int64_t midnight = wraps ? first / day * day : 0;
            const FrameRange piece{
                first, wraps ? std::min(edit.source.end, midnight + day) : edit.source.end};
            const std::int64_t to_record = edit.record.first - edit.source.first;
            Edit& event = events.emplace_back(
                Edit{.reel = edit.reel,
                     .source = {piece.first - midnight, piece.end - midnight},
                     .record = {piece.first + to_record, piece.end + to_record}});
            for (const auto& [frame, name] : edit.markers) {
                if (piece.contains(frame)) event.markers.push_back({frame - midnight, name});
            }
            first = piece.end;
        }
    }
    return events;
}

std::string title_line(const std::string& title) {
    const char* const start = title.c_str();
    const long letters = std::min(g_utf8_strlen(start, -1), most_title_letters);
    return "TITLE: " + title.substr(0, g_utf8_offset_to_pointer(start, letters) - start) + '\n';
}

const char* counting_line(const TimecodeClock& clock) {
    return clock.drops_frames() ? "FCM: DROP FRAME\n" : "FCM: NON-DROP FRAME\n";
}

}  // namespace

void write_edl(const Summary& summary, const ExportContext& context) {
    const EditList list = make_edit_list(summary, context, timecode_rates());
    const std::vector<std::string> names = reel_names(list);
    const std::vector<Edit> events = events_of(list);
    const std::size_t digits = std::max<std::size_t>(std::to_string(events.size()).size(), 3);
    const TimecodeClock timeline = clock_of(list.reels.front(), list);

    std::string text = title_line(list.title) + counting_line(timeline);
    bool dropping = timeline.drops_frames();
    std::size_t number = 0;
    for (const auto& [reel_number, source, record, markers] : events) {
        const Reel& reel = list.reels[reel_number];
        const TimecodeClock clock = clock_of(reel, list);
        text += '\n';
        if (clock.drops_frames() != dropping) text += counting_line(clock);
        dropping = clock.drops_frames();
        text += fmt::format("{:0{}}  {:8} {:5} C        {} {} {} {}\n", ++number, digits,
                            names[reel_number], list.audio_tracks > 0 ? "AA/V" : "V",
                            clock.label(source.first), clock.label(source.end),
                            timeline.label(record.first), timeline.label(record.end));
        // OpenTimelineIO reads "FROM FILE" too, but with that Premiere loses the clip's name.
        text +=
            fmt::format("* FROM CLIP NAME: {}\n* OTIO REFERENCE FROM: {}\n", reel.name, reel.url);
        for (const auto& [frame, name] : markers) {
            text += fmt::format("* LOC: {} BLUE    {}\n",
                                timeline.label(record.first + frame - source.first), name);
        }
        // An EDL has no field for its rate, and no place for comments before its first event.
        if (number == 1) {
            text += fmt::format("* FRAME RATE: {:.5g}\n", 1 / Time{1, list.frame_length}.seconds());
        }
    }
    context.store("timeline.edl", text);
}

}  // namespace keyreel::output
