#include "output/export_timecode.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cstdio>
#include <random>

namespace keyreel::output {
namespace {

/// Counts as a tape deck does: one frame at a time, skipping the dropped labels.
struct Counter {
    int per_second;
    int dropped;
    int hour = 0;
    int minute = 0;
    int second = 0;
    int frame = 0;

    void tick() {
        if (++frame < per_second) return;
        frame = 0;
        if (++second < 60) return;
        second = 0;
        if (++minute % 10 != 0) frame = dropped;
        if (minute < 60) return;
        minute = 0;
        ++hour;
    }

    [[nodiscard]] std::string label() const {
        std::array<char, 64> text{};
        std::snprintf(text.data(), text.size(), "%02d:%02d:%02d%c%02d", hour, minute, second,
                      dropped > 0 ? ';' : ':', frame);
        return text.data();
    }
};

void expect_same_day(const TimecodeClock& clock, Counter counter) {
    std::mt19937 random(counter.per_second);  // NOLINT(bugprone-random-generator-seed)
    std::int64_t frame = 0;
    for (; counter.hour < 24; ++frame, counter.tick()) {
        const bool starts_minute = counter.second == 0 && counter.frame <= counter.dropped;
        const bool ends_minute = counter.second == 59 && counter.frame == counter.per_second - 1;
        if (!starts_minute && !ends_minute && random() % 2000 != 0) continue;
        ASSERT_EQ(clock.label(frame), counter.label());
        ASSERT_EQ(clock.frame_of(counter.label()), frame);
    }
    EXPECT_EQ(clock.frames_per_day(), frame);
    EXPECT_EQ(clock.label(frame), counter.label());
}

TEST(Timecode, AgreesWithACounterForADay) {
    expect_same_day({{1001, 24000}, false}, {24, 0});
    expect_same_day({{1, 25}, false}, {25, 0});
    expect_same_day({{1001, 30000}, false}, {30, 0});
    expect_same_day({{1001, 30000}, true}, {30, 2});
    expect_same_day({{1001, 60000}, true}, {60, 4});
    expect_same_day({{1001, 120000}, true}, {120, 8});
}

TEST(Timecode, DropsFramesOnlyAtRatesThatHaveIt) {
    for (const TimeBase length : {TimeBase{1001, 24000}, {1, 25}, {1, 30}, {1, 60}}) {
        EXPECT_FALSE(TimecodeClock(length, true).drops_frames());
    }
}

TEST(Timecode, RefusesWhatIsNotALabel) {
    const TimecodeClock clock({1, 25}, false);
    for (const char* text : {"", "noon", "01:00:00", "01:60:00:00", "01:00:60:00", "-1:00:00:00",
                             "01:00:00:00:00", "01:00:00:0x", "99999999999:00:00:00"}) {
        EXPECT_FALSE(clock.frame_of(text)) << text;
    }
}

}  // namespace
}  // namespace keyreel::output
