#include "methods/multiview_plan.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace keyreel::methods {
namespace {

/// At 25 frames a second, with a key frame in every 50 and every odd frame disposable.
VideoIndex recorder_index(std::int32_t frames) {
    VideoIndex index{.base = {1, 25}, .frame_ticks = {0}};
    for (std::int32_t frame = 0; frame < frames; ++frame) {
        index.packets.push_back({.frame = frame, .disposable = frame % 2 == 1});
        index.frame_packet.push_back(frame);
        index.frame_ticks.push_back(frame + 1);
        if (frame % 50 == 0) index.gops.push_back({frame, {frame, std::min(frame + 50, frames)}});
    }
    return index;
}

TEST(MultiviewPlan, TakesFiveCheapFramesASecondAndMoreForManyPicks) {
    const VideoIndex index = recorder_index(1000);
    const std::vector<Event> events{{.frames = {100, 150}, .keyframe = {.frame = 133}}};
    const auto motions = motions_of(index, events, {.lead_in = {}}, {0, 1000});
    EXPECT_EQ(motions.at(0).frames, (FrameRange{100, 134}));
    EXPECT_EQ(motions_of(index, events, {}, {0, 150}).at(0).frames, (FrameRange{125, 150}));
    const auto stretches = moving_stretches(events, {0, 1000});
    EXPECT_EQ(sample_stretches(index, stretches, motions, 1),
              (std::vector{100, 106, 110, 116, 120, 126, 130, 133, 136, 140, 146}));
    EXPECT_EQ(sample_stretches(index, stretches, motions, 9).size(), 50);
    EXPECT_EQ(moving_stretches({}, {5, 70}), (std::vector<FrameRange>{{5, 70}}));
}

TEST(MultiviewPlan, TakesABoundedNumberOfKeyFramesFromManyHoursButSeesABriefEvent) {
    const VideoIndex index = recorder_index(700'000);
    const std::vector<FrameRange> stretches{{0, 690'000}, {695'010, 695'090}};
    const auto frames = sample_stretches(index, stretches, {}, 10);
    const auto brief = std::ranges::lower_bound(frames, stretches.back().first);
    EXPECT_NEAR(brief - frames.begin(), 12'000, 10);
    EXPECT_TRUE(std::all_of(frames.begin(), brief - 1, [](int frame) { return frame % 50 == 0; }));
    EXPECT_EQ(frames.end() - brief, 8);
}

}  // namespace
}  // namespace keyreel::methods
