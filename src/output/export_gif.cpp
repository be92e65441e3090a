#include <algorithm>
#include <cmath>
#include <filesystem>
#include <vector>

#include "core/files.hpp"
#include "media/gif_writer.hpp"
#include "output/export_formats.hpp"
#include "output/export_pictures.hpp"

namespace keyreel::output {
namespace {

// A GIF takes many times the bytes of a video, so all of these are modest.
constexpr int gif_side = 400;
constexpr double longest_seconds = 60;
constexpr double skim_picture_seconds = 0.1;
constexpr double keyframe_seconds = 0.8;

struct Animation {
    std::vector<std::int32_t> frames;  ///< Ascending.
    std::vector<double> ends;          ///< When each leaves the screen, in the GIF's seconds.

    void show(std::int64_t frame, double seconds) {
        if (frames.empty() || frame > frames.back()) {
            frames.push_back(static_cast<std::int32_t>(frame));
            ends.push_back(ends.empty() ? 0 : ends.back());
        }
        ends.back() += seconds;
    }
};

/// A skim that is too long plays faster.
Animation animate_clips(std::span<const FrameRange> clips, const VideoIndex& index) {
    double total = 0;
    for (const FrameRange clip : clips) total += index.time(clip).seconds();
    const double speed = std::max(total / longest_seconds, 1.0);

    Animation animation;
    for (const FrameRange clip : clips) {
        const TimeRange time = index.time(clip);
        const auto pictures =
            std::max(std::llround(time.seconds() / speed / skim_picture_seconds), 1LL);
        const std::int64_t ticks = time.end.ticks - time.start.ticks;
        for (std::int64_t picture = 0; picture < pictures; ++picture) {
            const Time instant{time.start.ticks + (ticks * picture / pictures), index.base};
            const std::int64_t on_screen =
                index.first_frame_from({instant.ticks + 1, index.base}) - 1;
            animation.show(on_screen, time.seconds() / speed / static_cast<double>(pictures));
        }
    }
    return animation;
}

/// Of too many, an evenly spread choice.
Animation animate_keyframes(std::span<const Keyframe> keyframes, const VideoIndex& index) {
    const auto count =
        std::min<std::size_t>(keyframes.size(), std::lround(longest_seconds / keyframe_seconds));
    Animation animation;
    for (std::size_t shown = 0; shown < count; ++shown) {
        const Keyframe& keyframe = keyframes[((2 * shown) + 1) * keyframes.size() / (2 * count)];
        animation.show(std::min(keyframe.frame, index.frame_count() - 1), keyframe_seconds);
    }
    return animation;
}

}  // namespace

void write_gif(const Summary& summary, const ExportContext& context) {
    const bool has_clips = summary.skim && !summary.skim->clips.empty();
    if (!has_clips && (!summary.keyframes || summary.keyframes->empty())) {
        fail_for_lack_of("skim or key frames", "'keyreel skim' or 'keyreel keyframes'", context);
    }
    media::Video& video = context.open_source();
    const VideoIndex& index = video.index();
    const Animation animation =
        has_clips ? animate_clips(clip_frames(*summary.skim, index, context), index)
                  : animate_keyframes(*summary.keyframes, index);

    const Size size = size_within(summary.source, gif_side);
    const std::filesystem::path file = context.scratch / "export.gif";
    media::GifWriter gif(file, size.width, size.height);
    double shown_until = 0;
    scan_pictures(video, "GIF", animation.frames, size,
                  [&](std::size_t place, const Image& picture) {
                      gif.add(picture, animation.ends[place] - shown_until);
                      shown_until = animation.ends[place];
                  });
    gif.finish();
    context.store("preview.gif", read_file(file));
}

}  // namespace keyreel::output
