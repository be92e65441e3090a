#include "job/inputs.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace keyreel::job {
namespace {

TEST(FolderName, IsTheFileNameWithoutItsExtension) {
    EXPECT_EQ(plain_folder_name("a/b/trip.mp4"), "trip");
    EXPECT_EQ(plain_folder_name("trip.2024.mkv"), "trip.2024");
    EXPECT_EQ(plain_folder_name("https://me:secret@host.invalid/v/my%20trip.mp4?key=1/2"),
              "my trip");
    EXPECT_EQ(plain_folder_name("http://me:secret@host.invalid/"), "me@host");
}

TEST(FolderName, StaysOneVisibleFolder) {
    EXPECT_EQ(plain_folder_name("...mp4"), "video");
    EXPECT_EQ(plain_folder_name(".keyreel.mp4"), "keyreel");
    EXPECT_EQ(plain_folder_name("http://host.invalid/..%2F..%2Fx.mp4"), "x");
    EXPECT_EQ(plain_folder_name("a\nb\xff.mp4"), "a_b_");
    EXPECT_LE(unique_folder_name(std::string(251, 'x') + ".mp4").size(), 255);
}

TEST(FolderName, IgnoresThePassword) {
    EXPECT_EQ(unique_folder_name("http://me:one@host.invalid/a.mp4"),
              unique_folder_name("http://me:two@host.invalid/a.mp4"));
}

TEST(NaturalOrder, FollowsTheNumbering) {
    using Names = std::vector<std::string>;
    for (const Names& names : {
             Names{"part.mp4", "Part1.mp4", "part2.mp4", "PART10.mp4"},
             Names{"trip.mp4", "trip (2).mp4", "trip (10).mp4"},
             Names{"00009.MTS", "00010.MTS", "00099.MTS", "00100.MTS"},
             Names{"cam.001", "cam.002", "cam.010"},
             Names{"GH010123.MP4", "GH020123.MP4", "GH100123.MP4", "GH010124.MP4", "GX011000.MP4"},
             Names{"GOPR0123.MP4", "GP010123.MP4", "GP020123.MP4", "GOPR0124.MP4", "GP010124.MP4"},
         }) {
        Names sorted(names.rbegin(), names.rend());
        std::ranges::sort(sorted, in_natural_order);
        EXPECT_EQ(sorted, names);
    }
}

}  // namespace
}  // namespace keyreel::job
