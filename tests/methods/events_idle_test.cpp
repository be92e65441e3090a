#include "methods/events_idle.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <random>

namespace keyreel::methods {
namespace {

constexpr FrameRange camera_minute{0, 1500};

/// A minute at 25 frames a second, with a key picture of 50 kB every two seconds.
std::vector<FrameRange> costly_in_minute(const std::function<int(int frame)>& payload_of) {
    constexpr int gop = 50;
    VideoIndex index{.base = {1, 25}};
    for (int frame = 0; frame < camera_minute.end; ++frame) {
        const bool is_key = frame % gop == 0;
        const int payload = is_key ? 50'000 : payload_of(frame);
        index.packets.push_back(
            {.frame = frame, .size = payload, .payload = payload, .intra = is_key});
        index.frame_packet.push_back(frame);
        index.frame_ticks.push_back(frame);
        if (is_key) index.gops.push_back({.packet = frame, .frames = {frame, frame + gop}});
    }
    index.frame_ticks.push_back(camera_minute.end);
    return find_costly_stretches(index, camera_minute, 0.001);
}

std::int64_t frames_among(const std::vector<FrameRange>& ranges) {
    std::int64_t frames = 0;
    for (const FrameRange range : ranges) frames += range.size();
    return frames;
}

TEST(EventsIdle, AShortCheapEventStandsOutFromNoiseAndAClock) {
    std::mt19937 random(5);
    for (int trial = 0; trial < 20; ++trial) {
        const int start = static_cast<int>(random() % 1480);
        const FrameRange event{start, start + 10};
        const auto costly = costly_in_minute([&](int frame) {
            const int refining = frame % 50 < 5 ? 80 : 0;
            const int clock = frame % 25 == 10 ? 250 : 0;
            const int moving = event.contains(frame) ? 60 : 0;
            const int drawn = frame == event.first || frame == event.end - 1 ? 120 : 0;
            return 50 + static_cast<int>(random() % 30) + refining + clock +
                   (trial % 2 == 0 ? moving : drawn);
        });
        EXPECT_TRUE(std::ranges::any_of(
            costly,
            [&](FrameRange range) { return range.first < event.end && range.end > event.first; }))
            << "at frame " << start;
        EXPECT_LT(frames_among(costly), 100);
    }
}

TEST(EventsIdle, NothingIsRuledOutByASetRateOrByHeavyNoise) {
    std::mt19937 random(5);
    const std::vector all{camera_minute};
    EXPECT_EQ(costly_in_minute([](int) { return 4000; }), all);
    EXPECT_EQ(costly_in_minute([&](int) { return 900 + static_cast<int>(random() % 600); }), all);
}

}  // namespace
}  // namespace keyreel::methods
