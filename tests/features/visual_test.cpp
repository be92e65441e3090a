#include "features/visual.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <utility>

namespace keyreel::features {
namespace {

/// The frames' starts in hundredths of a second, then the video's end.
VideoIndex index_with_starts(std::vector<std::int64_t> ticks) {
    VideoIndex index{.base = {1, 100}, .frame_ticks = std::move(ticks)};
    index.frame_packet.resize(index.frame_ticks.size() - 1);
    return index;
}

VideoIndex steady_index(int frames, int hundredths) {
    std::vector<std::int64_t> ticks(frames + 1);
    for (int frame = 0; frame <= frames; ++frame) ticks[frame] = frame * hundredths;
    return index_with_starts(ticks);
}

SecondRows all_rows(const VideoIndex& index) { return {index, {0, index.frame_count()}}; }

std::vector<float> visual_column(VisualMeter meter, const std::string& name) {
    Columns columns;
    std::move(meter).append_to(columns, {});
    const std::vector<std::string> names = visual_feature_names();
    EXPECT_EQ(columns.size(), names.size());
    return columns.at(std::ranges::find(names, "visual_" + name) - names.begin());
}

TEST(SecondRows, SampleEachFifthOfASecondAndNoFrameTwice) {
    const VideoIndex fast = steady_index(30, 8);
    const SecondRows part(fast, {4, 20});
    EXPECT_EQ(part.times(), (std::vector{0.0, 1.0}));
    EXPECT_EQ(part.samples(5), (Samples{4, 5, 8, 10, 13, 15, 18}));
    EXPECT_EQ(part.samples(2), (Samples{4, 8, 13, 15}));
    EXPECT_EQ(part.samples(1), (Samples{4, 13}));
    EXPECT_EQ(part.samples(0), Samples{});

    const VideoIndex slow = steady_index(4, 75);
    EXPECT_EQ(all_rows(slow).samples(5), (Samples{0, 1, 2, 3}));
    EXPECT_EQ(all_rows(slow).samples(1), (Samples{0, 2, 3}));
}

TEST(SecondMeans, LeaveAConstantExact) {
    SecondMeans means(5, 1);
    for (std::size_t row = 0; row < 5; ++row) {
        for (std::size_t i = 0; i <= row; ++i) means.add(row, std::array{30.017F});
    }
    Columns columns;
    std::move(means).append_to(columns);
    EXPECT_EQ(columns, Columns{std::vector(5, 30.017F)});
}

TEST(VisualMeter, TellsASlowFrameRateFromAPictureThatStandsStill) {
    const VideoIndex index = index_with_starts({0, 250, 500, 550});
    const auto speeds = [&](double usual_frame) {
        VisualMeter meter(all_rows(index), usual_frame);
        meter.see(0, {});
        meter.see(1, {.motion = {{.flow = 10}}});
        meter.see(2, {.motion = {{.flow = 20}}});
        return visual_column(meter, "flow_speed");
    };
    EXPECT_EQ(speeds(2.5), (std::vector<float>{4, 4, 4, 8, 8, 8}));
    EXPECT_EQ(speeds(0.04), (std::vector<float>{0, 0, 25, 0, 0, 50}));
}

TEST(VisualMeter, TakesNoMotionFromAcrossALostFrame) {
    const VideoIndex index = steady_index(5, 20);
    VisualMeter meter(all_rows(index), 0.2);
    meter.see(0, {});
    meter.see(1, {.motion = {{.difference = 2}}});
    meter.see(3, {.motion = {{.difference = 100}}});
    meter.see(4, {.motion = {{.difference = 4}}});
    EXPECT_EQ(visual_column(meter, "difference"), std::vector<float>{3});
}

TEST(VisualMeter, AveragesObjectsInEachFrameAndThenOverTheSecond) {
    const VideoIndex index = steady_index(4, 50);
    VisualMeter meter(all_rows(index), 0.5);
    const std::vector<pretrained::Detection> objects{{1, 1, 0.5}, {11, 0.5, 1}, {1, 0.5, 0.25}};
    meter.see_objects(0, objects);
    meter.see_objects(1, {});
    meter.see_objects(2, objects);
    EXPECT_EQ(visual_column(meter, "vehicle_count"), (std::vector<float>{1, 2}));
    EXPECT_EQ(visual_column(meter, "vehicle_confidence"), (std::vector<float>{0.375, 0.75}));
    EXPECT_EQ(visual_column(meter, "vehicle_area"), (std::vector<float>{0.1875, 0.375}));
    EXPECT_EQ(visual_column(meter, "indoor_area"), (std::vector<float>{0.5, 1}));
    EXPECT_EQ(visual_column(meter, "person_confidence"), (std::vector<float>{0, 0}));
}

}  // namespace
}  // namespace keyreel::features
