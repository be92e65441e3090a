#include <numeric>
#include <vector>

#include "keyreel/analysis.hpp"
#include "media/video.hpp"
#include "segment/shot_detector.hpp"

namespace keyreel {
namespace {

struct NumberedThumbnail {
    std::int64_t frame;
    Thumbnail thumbnail;
};

std::vector<Shot> tile(const VideoIndex& index, FrameRange frames,
                       const std::vector<segment::Boundary>& boundaries) {
    std::vector<Shot> shots{{.frames = frames}};
    for (const segment::Boundary& boundary : boundaries) {
        shots.back().frames.end = boundary.frame;
        shots.push_back({.frames = {boundary.frame, frames.end},
                         .transition = boundary.transition,
                         .blend = boundary.blend});
    }
    for (Shot& shot : shots) shot.time = index.time(shot.frames);
    return shots;
}

}  // namespace

Summary find_shots(const std::string& input, const RunOptions& run) {
    media::Video video(input, run);
    const VideoIndex& index = video.index();
    std::vector<std::int32_t> frames(video.selection().size());
    std::iota(frames.begin(), frames.end(), video.selection().first);

    segment::ShotDetector detector;
    video.scan<NumberedThumbnail>(
        {"finding shots", media::split_into_runs(index, frames), media::Quality::draft},
        [](const media::FrameSource& next_frame, auto emit) {
            while (const auto frame = next_frame()) {
                if (frame->damaged) continue;
                emit({frame->number, media::make_thumbnail(*frame)}, sizeof(NumberedThumbnail));
            }
        },
        [&](const NumberedThumbnail& item) {
            detector.push(item.frame, index.seconds(item.frame), item.thumbnail);
        });

    Summary summary = video.summary();
    summary.shots = tile(index, video.selection(), detector.finish());
    return summary;
}

}  // namespace keyreel
