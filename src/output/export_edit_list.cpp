#include "output/export_edit_list.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <ranges>

#include "core/frame_rate.hpp"
#include "keyreel/error.hpp"
#include "media/input.hpp"
#include "media/video.hpp"
#include "output/export_formats.hpp"
#include "output/text.hpp"

namespace keyreel::output {
namespace {

bool is_multiple(TimeBase length, TimeBase unit) {
    const Time time{1, length};
    return time.floor_to(unit) == time;
}

std::string url_of(const std::string& path) {
    return media::is_url(path) ? path : "file://" + percent_encode(std::filesystem::absolute(path));
}

/// Places the frames of one file among those of the timeline.
class Placement {
public:
    Placement(SourcePart part, const Source& whole, const VideoIndex& index, TimeBase timeline)
        : part_(std::move(part)), index_(index), rate_(whole.rate), timeline_(timeline) {
        if (rate_.variable && !whole.parts.empty()) rate_ = own_rate();
        const std::string label = part_.timecode.value_or("");
        const TimecodeClock clock(rate_.frame_length, is_drop_frame(label));
        drop_frame_ = clock.drops_frames();
        const std::int64_t first =
            Time{clock.frame_of(label).value_or(0), rate_.frame_length}.floor_to(timeline).ticks;
        const auto length = static_cast<std::int64_t>(position(part_.frames.end) + slack());
        reel_frames_ = {first, first + std::max<std::int64_t>(length, 1)};
    }

    [[nodiscard]] Reel reel() const {
        return {display_name(part_.path), url_of(part_.path), rate_.frame_length, reel_frames_,
                drop_frame_};
    }

    /// Those of the recording's `frames` that are in this file.
    [[nodiscard]] FrameRange share_of(FrameRange frames) const {
        return {std::max(frames.first, part_.frames.first), std::min(frames.end, part_.frames.end)};
    }

    /// The reel's frames that start while `frames` are shown, so that none shows a neighbour; but
    /// at least one.
    [[nodiscard]] FrameRange place(FrameRange frames) const {
        const auto first_from = [&](std::int64_t frame) {
            return reel_frames_.first + std::llround(std::ceil(position(frame) - slack()));
        };
        const std::int64_t first =
            std::min<std::int64_t>(first_from(frames.first), reel_frames_.end - 1);
        return {first,
                std::clamp<std::int64_t>(first_from(frames.end), first + 1, reel_frames_.end)};
    }

private:
    /// A recording's rate is also called variable when its files only differ in theirs.
    [[nodiscard]] FrameRate own_rate() const {
        VideoIndex own{.base = index_.base};
        own.frame_packet.resize(part_.frames.size());
        for (std::int64_t frame = part_.frames.first; frame <= part_.frames.end; ++frame) {
            own.frame_ticks.push_back(since_start(frame).ticks);
        }
        return measure_rate(own, 0);
    }

    [[nodiscard]] Time since_start(std::int64_t frame) const {
        return {index_.frame_ticks[frame] - index_.frame_ticks[part_.frames.first], index_.base};
    }

    /// In the timeline's frames. Editors count frames at a constant rate, and go by the clock at
    /// a variable one.
    [[nodiscard]] double position(std::int64_t frame) const {
        const Time time = rate_.variable ? since_start(frame)
                                         : Time{frame - part_.frames.first, rate_.frame_length};
        return time.seconds() / Time{1, timeline_}.seconds();
    }

    /// How far off a whole number a `position` can be and still mean it. Containers round their
    /// timestamps to as much as a millisecond.
    [[nodiscard]] double slack() const {
        return rate_.variable ? 0.001 / Time{1, timeline_}.seconds() : 1e-5;
    }

    SourcePart part_;
    const VideoIndex& index_;
    FrameRate rate_;
    TimeBase timeline_;
    FrameRange reel_frames_;
    bool drop_frame_ = false;
};

std::vector<Placement> place_files(const Source& source, const VideoIndex& index,
                                   TimeBase timeline) {
    const std::vector<SourcePart> lone_file{
        {.path = source.path, .frames = {0, index.frame_count()}, .timecode = source.timecode}};
    std::vector<Placement> files;
    for (const SourcePart& part : source.parts.empty() ? lone_file : source.parts) {
        files.emplace_back(part, source, index, timeline);
    }
    return files;
}

/// A marker for each of `keyframes` among `frames`, which `file` places at `source`.
std::vector<Marker> mark(std::span<const Keyframe> keyframes, FrameRange frames,
                         const Placement& file, FrameRange source) {
    std::vector<Marker> markers;
    for (auto at = std::ranges::lower_bound(keyframes, frames.first, {}, &Keyframe::frame);
         at != keyframes.end() && frames.contains(at->frame); ++at) {
        markers.push_back({std::min(file.place({at->frame, frames.end}).first, source.end - 1),
                           "Key frame " + std::to_string(at - keyframes.begin() + 1)});
    }
    return markers;
}

}  // namespace

std::span<const TimeBase> timecode_rates() {
    static constexpr auto rates = std::to_array<TimeBase>({{1001, 24000},
                                                           {1, 24},
                                                           {1, 25},
                                                           {1001, 30000},
                                                           {1, 30},
                                                           {1001, 48000},
                                                           {1, 48},
                                                           {1, 50},
                                                           {1001, 60000},
                                                           {1, 60}});
    return rates;
}

TimeBase choose_rate(TimeBase source, std::span<const TimeBase> offered) {
    for (const TimeBase length : offered) {
        if (is_multiple(source, length)) return length;
    }
    for (const TimeBase length : std::views::reverse(offered)) {
        if (is_multiple(length, source)) return length;
    }
    return {1, Time{30, source}.seconds() >= 1 ? 30 : 60};
}

EditList make_edit_list(const Source& source, const VideoIndex& index,
                        std::span<const FrameRange> clips, std::span<const Keyframe> keyframes,
                        TimeBase frame_length) {
    EditList list{.title = std::filesystem::path(display_name(source.path)).stem(),
                  .frame_length = frame_length,
                  .audio_tracks = source.audio_tracks};
    const std::vector<Placement> files = place_files(source, index, frame_length);
    for (const Placement& file : files) list.reels.push_back(file.reel());

    FrameRange record;
    for (const FrameRange clip : clips) {
        for (std::size_t reel = 0; reel < files.size(); ++reel) {
            const FrameRange frames = files[reel].share_of(clip);
            if (frames.empty()) continue;
            const FrameRange placed = files[reel].place(frames);
            record = {record.end, record.end + placed.size()};
            list.edits.push_back(
                {reel, placed, record, mark(keyframes, frames, files[reel], placed)});
        }
    }
    return list;
}

EditList make_edit_list(const Summary& summary, const ExportContext& context,
                        std::span<const TimeBase> offered) {
    const bool has_clips = summary.skim && !summary.skim->clips.empty();
    const bool has_events = summary.events && !summary.events->empty();
    if (!has_clips && !has_events && (!summary.shots || summary.shots->empty())) {
        fail_for_lack_of("skim or shots", "'keyreel skim' or 'keyreel shots'", context);
    }
    const media::Video& video = context.open_source();
    std::vector<FrameRange> clips;
    if (has_clips) {
        clips = clip_frames(*summary.skim, video.index(), context);
    } else if (has_events) {
        for (const Event& event : *summary.events) clips.push_back(event.frames);
    } else {
        for (const Shot& shot : *summary.shots) {
            if (shot.frames.empty() || shot.frames.end > video.index().frame_count()) {
                throw InputError(context.summary_name + ": shots[" + std::to_string(clips.size()) +
                                 "] is not a range of the video's frames");
            }
            clips.push_back(shot.frames);
        }
    }

    const auto [own_length, variable] = video.source().rate;
    if (offered.empty() && variable) offered = timecode_rates();
    return make_edit_list(video.source(), video.index(), clips,
                          summary.keyframes.value_or(std::vector<Keyframe>{}),
                          offered.empty() ? own_length : choose_rate(own_length, offered));
}

}  // namespace keyreel::output
