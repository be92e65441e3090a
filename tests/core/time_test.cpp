#include "keyreel/time.hpp"

#include <gtest/gtest.h>

#include <random>

#include "keyreel/error.hpp"

namespace keyreel {
namespace {

TEST(Time, ComparesAcrossBases) {
    EXPECT_EQ((Time{24'000, {1001, 24'000}}), (Time{1001, {1, 1}}));
    EXPECT_LT((Time{1, {1, 3}}), (Time{333'334, {}}));
    EXPECT_GT((Time{1, {1, 3}}), (Time{333'333, {}}));
}

TEST(Time, FloorBracketsTheTrueValue) {
    std::mt19937 random(1);
    std::uniform_int_distribution<std::int32_t> factor(1, 90'000);
    for (int trial = 0; trial < 1000; ++trial) {
        const Time time{factor(random) - 45'000, {factor(random), factor(random)}};
        const TimeBase base{factor(random), factor(random)};
        const Time floor = time.floor_to(base);
        EXPECT_LE(floor, time);
        EXPECT_GT((Time{floor.ticks + 1, base}), time);
    }
}

TEST(Time, ParsesWhatPeopleType) {
    for (const char* text : {"3690.5", "3690.5s", "61:30.5", "1:01:30.5", "1h1m30.5s", "1H90.5S"}) {
        EXPECT_DOUBLE_EQ(parse_time(text).seconds(), 3690.5) << text;
    }
}

TEST(Time, RefusesWhatIsNoTime) {
    for (const char* text : {"", "-1", "1:60", "1:2:3:4", "1.5:00", "nan", "5x", "3s2m", "1:"}) {
        EXPECT_THROW((void)parse_time(text), OptionError) << text;
    }
}

TEST(Time, FormatsWithoutRoundingUp) {
    EXPECT_EQ(format_time(Time::from_seconds(59.99), 1), "0:59.9");
    EXPECT_EQ(format_time(Time::from_seconds(3723.5)), "1:02:03");
}

}  // namespace
}  // namespace keyreel
