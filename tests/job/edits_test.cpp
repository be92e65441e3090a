#include "job/edits.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "output/summary_json.hpp"

namespace keyreel::job {
namespace {

using output::Json;

/// Frames of uneven length, whose times are no whole microseconds.
VideoIndex uneven_index(std::mt19937& random) {
    VideoIndex index{.base = {1, 90'001}, .frame_packet = std::vector<std::int32_t>(200)};
    index.frame_ticks = {0};
    while (index.frame_ticks.size() <= index.frame_packet.size()) {
        index.frame_ticks.push_back(index.frame_ticks.back() +
                                    std::uniform_int_distribution(1, 4000)(random));
    }
    return index;
}

TEST(SettleTimes, RestoresAShuffledSummaryFromItsTimesAlone) {
    std::mt19937 random(3);
    for (int trial = 0; trial < 50; ++trial) {
        const VideoIndex index = uneven_index(random);
        std::vector<Keyframe> keyframes;
        Skim skim{.duration = {0, index.base}};
        for (std::int64_t frame = 0; frame < index.frame_count(); ++frame) {
            if (random() % 2 == 0) continue;
            keyframes.push_back({index.time(frame), frame});
            skim.clips.push_back(index.time({frame, frame + 1}));
            skim.duration.ticks += index.frame_ticks[frame + 1] - index.frame_ticks[frame];
        }
        const Json written = output::to_json(Summary{.keyframes = keyframes, .skim = skim});

        Json edited = written;
        for (Json& keyframe : edited["keyframes"]) keyframe["frame"] = 7;
        edited["skim"]["duration"] = 0;
        for (Json* list : {&edited["keyframes"], &edited["skim"]["clips"]}) {
            std::ranges::shuffle(list->get_ref<Json::array_t&>(), random);
        }
        settle_times(edited, "", index);
        ASSERT_EQ(edited, written);
    }
}

TEST(SettleTimes, TakesATimeCutOffAtMillisecondsForItsFrame) {
    const VideoIndex index{.base = {1, 30}, .frame_packet = {0, 1, 2}, .frame_ticks = {0, 1, 2, 3}};
    Json summary{{"keyframes", {{{"time", 0.032}}, {{"time", 0.033}}, {{"time", 0.099}}}}};
    settle_times(summary, "", index);
    for (int frame = 0; frame < 3; ++frame) EXPECT_EQ(summary["keyframes"][frame]["frame"], frame);
}

}  // namespace
}  // namespace keyreel::job
