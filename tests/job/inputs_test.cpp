#include "job/inputs.hpp"

#include <gtest/gtest.h>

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

}  // namespace
}  // namespace keyreel::job
