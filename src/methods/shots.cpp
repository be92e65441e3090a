#include <vector>

#include "keyreel/analysis.hpp"
#include "media/video.hpp"
#include "segment/shot_detector.hpp"

namespace keyreel {
namespace {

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

Summary find_shots(const Recording& recording, const RunOptions& run) {
    media::Video video(recording, run);
    const VideoIndex& index = video.index();
    segment::ShotDetector detector;
    video.scan_thumbnails("finding shots", media::every_frame(video.selection()),
                          [&](std::int64_t frame, const Thumbnail& picture) {
                              detector.push(frame, index.seconds(frame), picture);
                          });

    Summary summary = video.summary();
    summary.shots = tile(index, video.selection(), detector.finish());
    return summary;
}

}  // namespace keyreel
