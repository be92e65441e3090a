#include "media/skim_cut.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "keyreel/error.hpp"

namespace keyreel::media {
namespace {

/// The source's own clock, unless a frame might then last more ticks than MP4's 31 bits count.
AVRational choose_base(const VideoIndex& index, const std::vector<Piece>& pieces) {
    constexpr AVRational fits_usual_rates{1, 120'000};
    double seconds = 0;
    for (const Piece& piece : pieces) seconds += index.time(piece.frames).seconds();
    return seconds * index.base.den < INT32_MAX ? AVRational{index.base.num, index.base.den}
                                                : fits_usual_rates;
}

}  // namespace

std::vector<Piece> cut_into_pieces(const Video& video, const std::vector<FrameRange>& ranges) {
    const VideoIndex& index = video.index();
    std::vector<Piece> pieces;
    std::int64_t position = 0;
    Time length{0, index.base};
    for (FrameRange rest : ranges) {
        while (!rest.empty()) {
            const Part& part = video.part_of(rest.first);
            const auto time_in_part = [&](std::int64_t frame) {
                return to_flicks(part.index.time(frame - part.first_frame));
            };
            if (pieces.empty() || pieces.back().part != &part ||
                pieces.back().frames.end != rest.first) {
                pieces.push_back({.part = &part,
                                  .frames = rest,
                                  .position = position,
                                  .from = time_in_part(rest.first),
                                  .at = to_flicks(length)});
            }
            const std::int64_t end =
                std::min(rest.end, part.first_frame + part.index.frame_count());
            pieces.back().frames.end = end;
            pieces.back().to = time_in_part(end);
            position += end - rest.first;
            length.ticks += index.frame_ticks[end] - index.frame_ticks[rest.first];
            rest.first = end;
        }
    }
    return pieces;
}

Cut::Cut(const Video& source, const Skim& skim) : video(source), track(skim.audio_track) {
    check_track(video.source(), track);
    const VideoIndex& index = video.index();
    for (const TimeRange& clip : skim.clips) {
        const FrameRange frames{index.first_frame_from(clip.start),
                                index.first_frame_from(clip.end)};
        if (!clips.empty() && frames.first < clips.back().end) {
            throw OptionError(
                fmt::format("clip {} of the skim starts before the last ends", clips.size() + 1));
        }
        clips.push_back({frames.first, std::max(frames.first, frames.end)});
    }
    pieces = cut_into_pieces(video, clips);
    if (pieces.empty()) throw OptionError("the skim's clips hold no frame");

    base = choose_base(index, pieces);
    stamps.push_back(0);
    std::int64_t ticks = 0;
    for (const Piece& piece : pieces) {
        for (std::int64_t frame = piece.frames.first; frame < piece.frames.end; ++frame) {
            ticks += index.frame_ticks[frame + 1] - index.frame_ticks[frame];
            const std::int64_t end = av_rescale_q(ticks, {index.base.num, index.base.den}, base);
            stamps.push_back(std::max(end, stamps.back() + 1));
        }
    }
}

void Cut::refuse(std::int64_t frame, const std::string& cause) const {
    const auto clip = std::ranges::upper_bound(clips, frame, {}, &FrameRange::end);
    const TimeRange time = video.index().time(*clip);
    throw OptionError(fmt::format("{}: clip {} of the skim ({} to {}) cannot be copied: {}",
                                  video.part_of(frame).input.name(), clip - clips.begin() + 1,
                                  format_time(time.start, 3), format_time(time.end, 3), cause));
}

void DecodingClock::stamp(AVPacket& picture) {
    const std::int64_t last = std::ssize(stamps_) - 2;
    if (waiting_.empty()) {
        // Decoding starts as long before the first frame as it ends before the last.
        const std::int64_t delay = picture.pts < 0 ? delay_ : std::min<std::int64_t>(delay_, last);
        const std::int64_t lead =
            std::max(stamps_[last] - stamps_[std::max<std::int64_t>(last - delay, 0)], delay);
        const std::int64_t start = std::min<std::int64_t>(picture.pts, 0);
        for (int i = 1; i <= delay; ++i) waiting_.push(start - (lead * i / delay));
    }
    waiting_.push(picture.pts);
    picture.dts = waiting_.top();
    waiting_.pop();
    if (picture.pts >= 0 && shown_++ == last) picture.duration = stamps_.back() - stamps_[last];
}

}  // namespace keyreel::media
