#include "methods/encoder_pictures.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "keyreel/error.hpp"
#include "media/stretch.hpp"
#include "methods/events.hpp"

namespace keyreel::methods {
namespace {

/// One from each of up to `most` equal shares of `frames`: that which costs least to decode.
std::vector<std::int32_t> cheapest_of_shares(const VideoIndex& index,
                                             std::span<const std::int32_t> frames,
                                             std::size_t most) {
    const std::size_t count = std::min(most, frames.size());
    const auto depth = [&](std::int32_t frame) {
        return std::abs(index.frame_packet[frame] - index.gop_of(frame).packet);
    };
    const auto start = [&](std::size_t share) {
        return frames.begin() + (share * frames.size() / count);
    };
    std::vector<std::int32_t> chosen(count);
    for (std::size_t share = 0; share < count; ++share) {
        chosen[share] = *std::ranges::min_element(start(share), start(share + 1), {}, depth);
    }
    return chosen;
}

/// Frames just inside the longer gaps that `frames` leave in the selection: near enough to those
/// to have their light.
std::vector<std::int32_t> frames_beside(const media::Video& video,
                                        std::span<const std::int32_t> frames) {
    constexpr double least_gap_seconds = 1;
    const VideoIndex& index = video.index();
    std::vector<std::int32_t> beside;
    const auto look_into = [&](FrameRange gap) {
        const double seconds = index.seconds(gap.end) - index.seconds(gap.first);
        if (seconds < least_gap_seconds) return;
        const auto inset = static_cast<std::int64_t>(gap.size() * least_gap_seconds / seconds / 2);
        for (const std::int64_t frame : {gap.first + inset, gap.end - 1 - inset}) {
            if (beside.empty() || frame > beside.back()) beside.push_back(frame);
        }
    };
    std::int64_t next = video.selection().first;
    for (const std::int32_t frame : frames) look_into({std::exchange(next, frame + 1), frame});
    look_into({next, video.selection().end});
    return beside;
}

}  // namespace

void read_planes(media::Video& video, std::span<const std::int32_t> frames, media::Size size,
                 std::string_view stage,
                 const std::function<void(std::int64_t frame, Planes&&)>& take,
                 const Onlooker::See& see) {
    if (frames.empty()) return;
    struct Numbered {
        std::int64_t frame;
        Planes planes;
        media::Glance glance;
    };
    video.scan<Numbered>(
        {stage, media::split_into_runs(video.index(), frames)},
        [&](const media::FrameSource& next_frame, const auto& emit) {
            while (const std::optional<media::Frame> frame = next_frame()) {
                if (frame->damaged) continue;
                emit({frame->number, media::stretch_to_planes(*frame, size),
                      see ? media::glance_at(*frame) : media::Glance{}},
                     sizeof(Numbered) + (plane_count * size.width * size.height));
            }
        },
        [&](Numbered&& picture) {
            if (see) see(picture.frame, picture.glance);
            take(picture.frame, std::move(picture.planes));
        });
}

std::vector<std::int32_t> frames_to_learn_from(media::Video& video) {
    const Time none{0, {1, 1}};
    std::vector<std::int32_t> frames;
    for (const Event& event : find_events(video, {.lead_in = none, .lead_out = none})) {
        const std::vector<std::int32_t> own = media::every_frame(event.frames);
        frames.insert(frames.end(), own.begin(), own.end());
    }
    return frames.empty() ? media::every_frame(video.selection()) : frames;
}

learn::EncoderPictures sample_planes(media::Video& video, std::span<const std::int32_t> frames,
                                     std::size_t most, media::Size size) {
    const auto read = [&](std::span<const std::int32_t> among, std::size_t count) {
        std::vector<Planes> pictures;
        read_planes(
            video, cheapest_of_shares(video.index(), among, count), size, "sampling",
            [&](std::int64_t, Planes&& picture) { pictures.push_back(std::move(picture)); });
        return pictures;
    };
    std::vector<Planes> moving = read(frames, most);
    if (moving.empty()) {
        video.tolerate_damage();
        moving = read(frames, most);
    }
    if (moving.empty()) {
        throw InputError(video.summary().source.path + ": no frame to learn from can be decoded");
    }
    return {std::move(moving), read(frames_beside(video, frames), most / 8)};
}

}  // namespace keyreel::methods
