#include "media/live_address.hpp"

#include <gtest/gtest.h>

#include "keyreel/error.hpp"

namespace keyreel::media {
namespace {

TEST(LiveAddress, ShowsWhatTellsCamerasApartAndNoSecret) {
    const auto shown = [](const char* url) { return LiveAddress(url, "").shown; };
    EXPECT_EQ(shown("RTSP://ann:s3@cr3t@gate:554/live"), "rtsp://gate:554/live");
    EXPECT_EQ(shown("rtsp://ann:s3cr3t@[::1]:554"), "rtsp://[::1]:554");
    EXPECT_EQ(shown("http://gate:81/a.cgi?u=a@b&p=s3cr3t&Channel=2#x"),
              "http://gate:81/a.cgi?Channel=2");
    EXPECT_EQ(shown("rtsp://gate/user=ann&password=s3cr3t&channel=1&stream=0.sdp"),
              "rtsp://gate?channel=1&stream=0.sdp");
    EXPECT_EQ(shown("rtsp://gate/a/channel=1_password=s3cr3t"), "rtsp://gate/a");
    EXPECT_EQ(shown("http://relay/ts?src=rtsp://ann:s3cr3t@gate"), "http://relay/ts");
    EXPECT_EQ(shown("rtsp:/ann:s3cr3t@gate/live?pwd=s3cr3t"), "gate/live?pwd");
    for (const char* unclear : {"rtsp://ann:1#s3cr3t@gate/", "rtsp://ann:p@s3cr3t/x@gate",
                                "rtsp://ann:s3/c=r3t@gate", "rtsp://ann:s3cr3t"}) {
        EXPECT_THROW(shown(unclear), OptionError) << unclear;
    }
}

TEST(LiveAddress, TakesAPasswordOnlyWhereOneIsLeftOut) {
    const auto opened = [](const char* url) { return LiveAddress(url, "a/b").secret; };
    EXPECT_EQ(opened("rtsp://ann@gate/"), "rtsp://ann:a%2Fb@gate/");
    EXPECT_EQ(opened("http://gate/?Pwd="), "http://gate/?Pwd=a%2Fb");
    EXPECT_EQ(opened("rtsp://ann:own@gate/?pwd=own"), "rtsp://ann:own@gate/?pwd=own");
    EXPECT_EQ(opened("rtsp://gate/"), "rtsp://gate/");
}

}  // namespace
}  // namespace keyreel::media
