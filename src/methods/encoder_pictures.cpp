#include "methods/encoder_pictures.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "keyreel/error.hpp"
#include "media/stretch.hpp"
#include "methods/events.hpp"

namespace keyreel::methods {
namespace {

/// One from each of `count` equal shares of `frames`: that which costs least to decode.
std::vector<std::int32_t> cheapest_of_shares(const VideoIndex& index,
                                             std::span<const std::int32_t> frames,
                                             std::size_t count) {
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

}  // namespace

void read_planes(media::Video& video, std::span<const std::int32_t> frames, media::Size size,
                 std::string_view stage,
                 const std::function<void(std::int64_t frame, Planes&&)>& take) {
    if (frames.empty()) return;
    using Numbered = std::pair<std::int64_t, Planes>;
    video.scan<Numbered>(
        {stage, media::split_into_runs(video.index(), frames)},
        [size](const media::FrameSource& next_frame, const auto& emit) {
            while (const std::optional<media::Frame> frame = next_frame()) {
                if (frame->damaged) continue;
                emit({frame->number, media::stretch_to_planes(*frame, size)},
                     plane_count * size.width * size.height);
            }
        },
        [&](Numbered&& picture) { take(picture.first, std::move(picture.second)); });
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

std::vector<Planes> sample_planes(media::Video& video, std::span<const std::int32_t> frames,
                                  std::size_t most, media::Size size) {
    const auto chosen = cheapest_of_shares(video.index(), frames, std::min(most, frames.size()));
    std::vector<Planes> pictures;
    const auto read = [&] {
        read_planes(video, chosen, size, "sampling", [&](std::int64_t /*frame*/, Planes&& picture) {
            pictures.push_back(std::move(picture));
        });
    };
    read();
    if (pictures.empty()) {
        video.tolerate_damage();
        read();
    }
    if (pictures.empty()) {
        throw InputError(video.summary().source.path + ": no frame to learn from can be decoded");
    }
    return pictures;
}

}  // namespace keyreel::methods
