#include "output/export_edit_list.hpp"

#include <gtest/gtest.h>

#include <random>

namespace keyreel::output {
namespace {

constexpr TimeBase film{1001, 24000};

/// With times rounded to milliseconds, as Matroska has them.
VideoIndex steady_index(std::int64_t frames, TimeBase frame_length) {
    VideoIndex index{.base = {1, 1000}};
    index.frame_packet.resize(frames);
    for (std::int64_t frame = 0; frame <= frames; ++frame) {
        index.frame_ticks.push_back(((2000 * frame * frame_length.num) + frame_length.den) /
                                    (2 * frame_length.den));
    }
    return index;
}

std::vector<FrameRange> random_clips(std::int64_t frames, unsigned seed) {
    std::mt19937 random(seed);
    std::vector<FrameRange> clips;
    for (std::int64_t first = 0; first < frames;) {
        clips.push_back({first, std::min<std::int64_t>(first + 1 + (random() % 200), frames)});
        first = clips.back().end + static_cast<std::int64_t>(random() % 3 * 50);
    }
    return clips;
}

TEST(EditList, DoesNotDriftInNinetyMinutesOfFilm) {
    constexpr std::int64_t frames = 90 * 60 * 24;
    constexpr std::int64_t ten_hours = 10 * 3600 * 24;
    const Source source{.path = "/a.mkv", .rate = {film}, .timecode = "10:00:00:00"};
    const auto clips = random_clips(frames, 1);
    const EditList list = make_edit_list(source, steady_index(frames, film), clips, {}, film);

    EXPECT_EQ(list.reels.at(0).frames, (FrameRange{ten_hours, ten_hours + frames}));
    ASSERT_EQ(list.edits.size(), clips.size());
    std::int64_t record = 0;
    for (std::size_t clip = 0; clip < clips.size(); ++clip) {
        const auto [first, end] = clips[clip];
        ASSERT_EQ(list.edits[clip].source, (FrameRange{ten_hours + first, ten_hours + end}));
        ASSERT_EQ(list.edits[clip].record, (FrameRange{record, record + end - first}));
        record += end - first;
    }
}

TEST(EditList, ShowsNoFrameFromOutsideAClipAtALowerRate) {
    const Source source{.path = "/a.mkv", .rate = {{1, 240}}};
    const auto clips = random_clips(20'000, 2);
    const EditList list =
        make_edit_list(source, steady_index(20'000, {1, 240}), clips, {}, {1, 60});
    for (std::size_t clip = 0; clip < clips.size(); ++clip) {
        const FrameRange placed = list.edits.at(clip).source;
        ASSERT_FALSE(placed.empty());
        if (clips[clip].size() < 4) continue;
        EXPECT_TRUE(clips[clip].contains(4 * placed.first));
        EXPECT_TRUE(clips[clip].contains(4 * (placed.end - 1)));
        EXPECT_FALSE(clips[clip].contains(4 * (placed.first - 1)));
        EXPECT_FALSE(clips[clip].contains(4 * placed.end));
    }
}

TEST(EditList, CountsEachFileOfARecordingAtItsOwnRate) {
    VideoIndex index = steady_index(100, {1, 25});
    index.append(steady_index(100, {1, 50}));
    const Source source{
        .rate = {{1, 25}, true},
        .parts = {{.path = "/a.mp4", .frames = {0, 100}},
                  {.path = "/b.mp4", .frames = {100, 200}, .timecode = "00:00:10:40"}}};
    const std::vector<FrameRange> clips{{90, 120}};
    const std::vector<Keyframe> keyframes{{.frame = 5}, {.frame = 110}};
    const EditList list = make_edit_list(source, index, clips, keyframes, {1, 25});

    ASSERT_EQ(list.edits.size(), 2);
    EXPECT_EQ(list.edits[0].source, (FrameRange{90, 100}));
    EXPECT_EQ(list.edits[1].source, (FrameRange{270, 280}));
    EXPECT_EQ(list.edits[1].record, (FrameRange{10, 20}));
    ASSERT_EQ(list.edits[1].markers.size(), 1);
    EXPECT_EQ(list.edits[1].markers[0].frame, 275);
    EXPECT_EQ(list.edits[1].markers[0].name, "Key frame 2");
}

TEST(EditList, ChoosesARateThatFitsTheSourcesFrames) {
    const auto chosen = [](TimeBase source) { return choose_rate(source, timecode_rates()); };
    for (const TimeBase length : timecode_rates()) EXPECT_EQ(chosen(length), length);
    EXPECT_EQ(chosen({1, 15}), (TimeBase{1, 30}));
    EXPECT_EQ(chosen({2, 25}), (TimeBase{1, 25}));
    EXPECT_EQ(chosen({1, 100}), (TimeBase{1, 50}));
    EXPECT_EQ(chosen({1001, 240000}), (TimeBase{1001, 60000}));
    EXPECT_EQ(chosen({1, 7}), (TimeBase{1, 30}));
    EXPECT_EQ(chosen({1, 77}), (TimeBase{1, 60}));
}

}  // namespace
}  // namespace keyreel::output
