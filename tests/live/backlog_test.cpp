#include "live/backlog.hpp"

#include <gtest/gtest.h>

#include "keyreel/error.hpp"

namespace keyreel::live {
namespace {

/// Whether a consumer is behind at the first of `seconds` of video that came `speed` times as fast
/// as it plays.
bool is_behind_after(int seconds, double speed, bool surely_live = false, bool ended = false) {
    Backlog backlog(surely_live);
    for (int frame = 0; frame <= 25 * seconds; ++frame) {
        const double time = frame / 25.0;
        backlog.push(media::LivePacket{.seconds = time, .listened = time / speed}, {});
    }
    if (ended) backlog.push(EndOfStream{}, {});
    return backlog.is_behind(std::get<media::LivePacket>(backlog.pop(1, {})));
}

TEST(Backlog, OnlyALiveSourceLeavesItsConsumerBehind) {
    EXPECT_FALSE(is_behind_after(1, 1));
    EXPECT_TRUE(is_behind_after(2, 1));
    EXPECT_FALSE(is_behind_after(600, 1.5));
    EXPECT_FALSE(is_behind_after(600, 1000));
    EXPECT_TRUE(is_behind_after(4, 1.5, true));
    EXPECT_FALSE(is_behind_after(2, 1, false, true));
}

TEST(Backlog, AFullOneMakesItsSourceWait) {
    Backlog backlog(false);
    std::stop_source stop;
    stop.request_stop();
    backlog.push(media::LivePacket{.bytes = 64 << 20}, stop.get_token());
    EXPECT_THROW(backlog.push(media::LivePacket{}, stop.get_token()), Cancelled);
}

}  // namespace
}  // namespace keyreel::live
