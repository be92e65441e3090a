#include "media/live_clock.hpp"

#include <gtest/gtest.h>

namespace keyreel::media {
namespace {

/// Feeds a clock with pictures of 25 a second.
struct ClockFeed {
    static constexpr double frame = 0.04;

    /// Returns the place of the first. `speed` is that of the stamps against the wall clock.
    LiveClock::Place play(double seconds, double speed) {
        const LiveClock::Place first = next(speed);
        for (int i = 1; i < seconds * 25; ++i) next(speed);
        return first;
    }

    LiveClock::Place next(double speed) {
        last = clock.place({stamp, frame, true, waited, wall_time({}, waited + wall_step), key});
        stamp += frame;
        waited += frame / speed;
        return last;
    }

    /// Of the last picture's time of day, against when it came.
    [[nodiscard]] double error() const {
        const WallTime told = wall_time(clock.origin(), last.seconds);
        return std::chrono::duration<double>(told - wall_time({}, waited + wall_step)).count();
    }

    LiveClock clock{LiveClock::Timing::stamps, false, {}};
    double stamp = 5000;
    double waited = 0;
    double wall_step = 0;
    bool key = true;
    LiveClock::Place last;
};

TEST(LiveClock, ALiveSourcesTimeRunsOnThroughJumps) {
    for (const double jump : {-4000.0, -0.5, 3600.0}) {
        ClockFeed feed;
        feed.play(3, 1);
        feed.stamp += jump;
        const LiveClock::Place after = feed.play(1, 1);
        EXPECT_NEAR(after.seconds, 3, 1e-6) << jump;
        EXPECT_EQ(after.hole, 0);
        EXPECT_NEAR(feed.clock.place_sound(feed.stamp).value_or(0), 4, 1e-6);
        EXPECT_FALSE(feed.clock.place_sound(feed.stamp + 100));
    }
}

TEST(LiveClock, ALiveSourceThatWasSilentHasAHole) {
    ClockFeed feed;
    feed.play(3, 1);
    feed.stamp += 7;
    feed.waited += 7;
    EXPECT_NEAR(feed.play(1, 1).hole, 7, 0.05);
}

TEST(LiveClock, TimesOfDayFollowADriftingCameraAndAClockThatIsSet) {
    ClockFeed feed;
    feed.play(10, 1000);  // What the server had in store.
    feed.play(1000, 1.005);
    EXPECT_NEAR(feed.error(), 0, 0.2);
    feed.wall_step = -3600;
    feed.play(11, 1);
    EXPECT_NEAR(feed.error(), 0, 0.2);
}

TEST(LiveClock, ARecordingIsTimedByItsStampsThoughItsPipePauses) {
    ClockFeed feed;
    feed.play(100, 1000);
    feed.waited += 20;
    feed.play(100, 1000);
    feed.stamp += 3600;
    EXPECT_NEAR(feed.play(20, 1000).seconds, 3800, 1e-6);
    EXPECT_EQ(feed.clock.origin(), WallTime{});
}

TEST(LiveClock, ADamagedStampShiftsNothing) {
    ClockFeed feed;
    feed.key = false;
    feed.play(1, 1000);
    feed.stamp += 50'000;
    feed.next(1000);
    feed.stamp -= 50'000;
    EXPECT_NEAR(feed.next(1000).seconds, 1.04, 1e-6);
}

}  // namespace
}  // namespace keyreel::media
