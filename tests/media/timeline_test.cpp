#include "media/timeline.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "core/frame_rate.hpp"

namespace keyreel::media {
namespace {

constexpr std::int64_t step = 40;
constexpr TimeBase milliseconds{1, 1000};

/// A stream with random B frames and open GOPs. Each record's `order` is its frame.
std::vector<PacketRecord> random_stream(std::mt19937& random, int groups) {
    std::vector<PacketRecord> records;
    const auto add = [&](std::int64_t frame, bool key) {
        records.push_back({.pts = frame * step, .dts = std::ssize(records) * step, .order = frame});
        records.back().key = key;
    };
    add(0, true);
    for (int group = 0; group < groups; ++group) {
        const std::int64_t first = std::ssize(records);
        const std::int64_t anchor = first + static_cast<std::int64_t>(random() % 5);
        add(anchor, random() % 6 == 0);
        for (std::int64_t frame = first; frame < anchor; ++frame) add(frame, false);
    }
    return records;
}

VideoIndex index_of(const std::vector<PacketRecord>& records) {
    auto index = build_timeline(records, milliseconds, step);
    if (!index) throw std::logic_error("no frames");
    return *index;
}

TEST(Timeline, NumbersAndTimesFramesWhateverTimestampsSurvive) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 400; ++trial) {
        auto records = random_stream(random, 1 + (trial % 60));
        for (PacketRecord& record : records) {
            if (trial % 4 == 1) record.pts = record.dts;
            if (trial % 4 == 2) record.pts = PacketRecord::no_stamp;
            if (trial % 4 == 3 && random() % 3 > 0)
                record.pts = record.dts = PacketRecord::no_stamp;
        }
        const VideoIndex index = index_of(records);
        ASSERT_EQ(index.frame_count(), std::ssize(records));
        for (std::int64_t frame = 0; frame < index.frame_count(); ++frame) {
            ASSERT_EQ(records[index.frame_packet[frame]].order, frame) << trial;
            ASSERT_EQ(index.frame_ticks[frame], frame * step) << trial;
            // Decoding starts at a key that shows no later than the frame.
            const PacketRecord& key = records[index.gop_of(frame).packet];
            ASSERT_TRUE(key.key && key.order <= frame);
        }
    }
}

TEST(Timeline, TheCodecsOrderHoldsAgainstAFewWrongTimestamps) {
    std::mt19937 random(4);
    for (int trial = 0; trial < 100; ++trial) {
        auto records = random_stream(random, 20);
        const VideoIndex sound = index_of(records);
        const std::size_t frame = 1 + (random() % (records.size() - 2));
        PacketRecord& early = records[sound.frame_packet[frame]];
        PacketRecord& late = records[sound.frame_packet[frame + 1]];
        if (early.key || late.key) continue;
        std::swap(early.pts, late.pts);
        EXPECT_NE(index_of(records).frame_packet, sound.frame_packet) << trial;

        for (PacketRecord& record : records) record.ordered = true;
        const VideoIndex index = index_of(records);
        EXPECT_EQ(index.frame_packet, sound.frame_packet) << trial;
        EXPECT_EQ(index.frame_ticks, sound.frame_ticks) << trial;
    }
}

TEST(Timeline, TimestampsHoldWhereTheCodecsCountStartsAnew) {
    for (const int restart : {3, 30}) {
        std::vector<PacketRecord> records(40);
        for (int i = 0; i < 40; ++i) {
            records[i] = {.pts = i * step, .order = i < restart ? i : i - restart, .ordered = true};
        }
        std::swap(records[38], records[39]);
        EXPECT_TRUE(std::ranges::is_sorted(index_of(records).frame_packet, {},
                                           [&](int packet) { return records[packet].pts; }));
    }
}

TEST(Timeline, TimeRunsOnOverAJumpBack) {
    std::mt19937 random(2);
    auto records = random_stream(random, 30);
    std::ranges::copy(random_stream(random, 30), std::back_inserter(records));
    const VideoIndex index = index_of(records);
    EXPECT_EQ(index.duration(), (Time{std::ssize(records) * step, milliseconds}));
}

TEST(Timeline, APauseIsLostVideoOnlyAfterDamage) {
    std::vector<PacketRecord> records(40);
    for (int i = 0; i < 40; ++i)
        records[i] = {.pts = (i < 20 ? i : i + 25) * step, .order = i, .key = i == 0};
    EXPECT_TRUE(index_of(records).lost.empty());
    records[20].after_gap = true;
    const std::vector<TimeRange> lost{{{800, milliseconds}, {1800, milliseconds}}};
    EXPECT_EQ(index_of(records).lost, lost);
}

TEST(Timeline, RoundedTimestampsStillGiveTheNamedRate) {
    for (const TimeBase length : {TimeBase{1001, 24'000}, {1, 24}, {1001, 60'000}, {2, 25}}) {
        std::vector<PacketRecord> records(5000);
        for (int i = 0; i < 5000; ++i) {
            records[i] = {.pts = Time{i, length}.floor_to(milliseconds).ticks, .order = i};
        }
        const FrameRate rate = measure_rate(index_of(records), 1000);
        EXPECT_EQ(rate.frame_length, length);
        EXPECT_FALSE(rate.variable);

        records.back().pts += 3000;
        EXPECT_TRUE(measure_rate(index_of(records), 0).variable);
    }
}

TEST(Timeline, JoinedPartsKeepExactTimesAcrossBases) {
    std::mt19937 random(3);
    const auto records = random_stream(random, 10);
    VideoIndex second = index_of(records);
    second.base = {1, 1200};
    VideoIndex joined;
    joined.append(index_of(records));
    joined.append(second);
    const std::int64_t count = std::ssize(records);
    EXPECT_EQ(joined.duration(), (Time{count * (240 + 200), {1, 6000}}));
    EXPECT_EQ(joined.gop_of(count).packet, count);
    EXPECT_EQ(joined.packet_of(count + 3).frame, count + 3);
}

}  // namespace
}  // namespace keyreel::media
