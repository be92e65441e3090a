#include "keyreel/analysis.hpp"
#include "media/video.hpp"

namespace keyreel {

Summary find_keyframes(const std::string& input, const KeyframeOptions& options,
                       const RunOptions& run, const StillCallback& on_still) {
    media::Video video(input, run);
    const FrameRange all = video.selection();
    const auto count = std::min<std::int64_t>(options.count.value_or(12), all.size());
    std::vector<std::int32_t> frames;
    for (std::int64_t i = 0; i < count; ++i) {
        frames.push_back(all.first + (((2 * i) + 1) * all.size() / (2 * count)));
    }
    std::vector<Keyframe> keyframes;
    video.scan<std::int64_t>(
        {"taking stills", media::split_into_runs(video.index(), frames)},
        [&](const media::FrameSource& next_frame, auto emit) {
            while (const auto frame = next_frame()) {
                if (on_still) on_still(frame->number, media::make_still(*frame, options.width));
                emit(frame->number, 0);
            }
        },
        [&](std::int64_t frame) { keyframes.push_back({video.index().time(frame), frame, 1}); });
    Summary summary = video.summary();
    summary.keyframes = keyframes;
    return summary;
}

}  // namespace keyreel
