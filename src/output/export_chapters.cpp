#include <fmt/format.h>
#include <algorithm>
#include <set>
#include <vector>

#include "output/export_formats.hpp"

namespace keyreel::output {
namespace {

/// Where a chapter could start.
struct Opening {
    Time time;
    std::pair<bool, double> merit;  ///< Whether a fade or dissolve leads in; then its weight.
};

std::vector<Opening> find_openings(const Summary& summary) {
    std::vector<Opening> openings;
    if (summary.events && !summary.events->empty()) {
        for (const Event& event : *summary.events) {
            openings.push_back({event.time.start, {false, event.time.seconds()}});
        }
    } else if (summary.shots && summary.shots->size() > 1) {
        for (const Shot& shot : *summary.shots) {
            openings.push_back(
                {shot.time.start, {shot.transition != Transition::cut, shot.time.seconds()}});
        }
    } else if (summary.keyframes) {
        for (const Keyframe& keyframe : *summary.keyframes) {
            openings.push_back({keyframe.time, {false, keyframe.score}});
        }
    } else if (summary.skim) {
        for (const TimeRange& clip : summary.skim->clips) {
            openings.push_back({clip.start, {false, clip.seconds()}});
        }
    }
    return openings;
}

/// In seconds. YouTube takes no list with a chapter under 10 s, nor one of fewer than three, so a
/// video too short for that need not heed it.
double shortest_chapter(double duration) {
    constexpr double youtube_least = 10;
    constexpr double most_chapters = 30;
    if (duration < 3 * youtube_least) return duration / 10;
    return std::max(youtube_least, duration / most_chapters);
}

/// Chapters that tile the video. The best openings are taken first.
std::vector<TimeRange> make_chapters(std::vector<Opening> openings, Time duration) {
    const double shortest = shortest_chapter(duration.seconds());
    std::ranges::stable_sort(openings, std::greater{}, &Opening::merit);
    std::set<Time> edges{Time{}, duration};
    for (const Opening& opening : openings) {
        const auto next = edges.upper_bound(opening.time);
        if (next == edges.begin() || next == edges.end()) continue;
        const double room = std::min(TimeRange{*std::prev(next), opening.time}.seconds(),
                                     TimeRange{opening.time, *next}.seconds());
        if (room >= shortest) edges.insert(opening.time);
    }
    std::vector<TimeRange> chapters;
    for (auto end = std::next(edges.begin()); end != edges.end(); ++end) {
        chapters.push_back({*std::prev(end), *end});
    }
    return chapters;
}

}  // namespace

void write_chapters(const Summary& summary, const ExportContext& context) {
    if (!summary.shots && !summary.keyframes && !summary.events && !summary.skim) {
        fail_for_lack_of("shots, key frames or skim", "'keyreel shots'", context);
    }
    std::string list;
    std::string metadata = ";FFMETADATA1\n";
    std::string webvtt(webvtt_header);
    int number = 0;
    for (const TimeRange& chapter :
         make_chapters(find_openings(summary), summary.source.duration)) {
        const std::string title = fmt::format("Chapter {}", ++number);
        list += fmt::format("{} {}\n", format_time(chapter.start), title);
        metadata += fmt::format("\n[CHAPTER]\nTIMEBASE=1/1000\nSTART={}\nEND={}\ntitle={}\n",
                                milliseconds(chapter.start), milliseconds(chapter.end), title);
        webvtt += webvtt_cue(chapter, title);
    }
    context.store("chapters/chapters.ffmetadata", metadata);
    context.store("chapters/chapters.vtt", webvtt);
    context.store("chapters.txt", list);
}

}  // namespace keyreel::output
