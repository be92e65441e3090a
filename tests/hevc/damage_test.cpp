#include <gtest/gtest.h>

#include <algorithm>

#include "hevc/nal.hpp"
#include "hevc/random_stream.hpp"
#include "hevc/soundness.hpp"
#include "hevc/x265_stream.hpp"

namespace keyreel::hevc {
namespace {

/// Two GOPs of five pictures, in display order. Each row of four CTUs is a slice.
Stream sliced() {
    return encode(busy_footage(128, 96, 10), "ctu=32 slices=3 bframes=0 keyint=5 scenecut=0")
        .stream;
}

/// The access unit with the last `bytes` of one slice removed.
Buffer with_slice_cut(const Buffer& access_unit, int slice, std::size_t bytes) {
    Buffer out;
    for (Bytes unit : split_access_unit(access_unit, 0).units) {
        if (NalHeader(unit).is_slice() && slice-- == 0) {
            unit = unit.first(unit.size() - std::min(bytes, unit.size()));
        }
        append(out, Buffer{0, 0, 1});
        append(out, unit);
    }
    return out;
}

TEST(Damage, CostsOnlyItsSlice) {
    const Stream stream = sliced();
    const std::vector<Picture> sound = read_pictures(stream);
    for (int slice = 0; slice < 3; ++slice) {
        for (const std::size_t bytes : {1, 100'000}) {
            Stream cut = stream;
            cut[2] = with_slice_cut(stream[2], slice, bytes);
            const std::vector<Picture> pictures = read_pictures(cut);
            ASSERT_EQ(pictures.size(), sound.size());
            for (const Picture& picture : pictures) {
                EXPECT_EQ(picture.damaged, picture.tag == 2);
                EXPECT_EQ(picture.motion_in_doubt, picture.tag == 3 || picture.tag == 4);
                std::vector<Ctu> expected = sound[picture.tag].ctus;
                if (picture.tag == 2) std::fill_n(&expected[4 * slice], 4, Ctu{});
                EXPECT_TRUE(picture.ctus == expected) << picture.tag;
            }
        }
    }
}

TEST(Damage, BytesAfterASlicesEndCount) {
    Stream stream = sliced();
    stream[1].push_back(0x80);
    EXPECT_TRUE(read_pictures(stream)[1].damaged);
}

TEST(Damage, AnAccessUnitThatMakesNoSenseIsAnUnreadablePicture) {
    Stream stream = sliced();
    stream[3].assign(50, 0xff);
    const std::vector<Picture> pictures = read_pictures(stream);
    ASSERT_EQ(pictures.size(), stream.size());
    EXPECT_TRUE(pictures[3].unreadable() && pictures[3].damaged);
    EXPECT_TRUE(pictures[4].motion_in_doubt);
    expect_whole(pictures[6]);
}

TEST(Damage, ALostReferenceIsNoticedWithoutTemporalCandidates) {
    Stream stream =
        encode(busy_footage(96, 64, 10), "bframes=0 ref=2 keyint=6 scenecut=0 no-temporal-mvp")
            .stream;
    stream.erase(stream.begin() + 2);
    for (const Picture& picture : read_pictures(stream)) {
        EXPECT_EQ(picture.lacks_reference, picture.tag == 2 || picture.tag == 3) << picture.tag;
        EXPECT_FALSE(picture.damaged || picture.motion_in_doubt);
    }
}

TEST(Damage, PicturesBeforeAnyParameterSetAreUnreadable) {
    const Stream stream = sliced();
    const std::vector<Picture> pictures = read_pictures({stream.begin() + 2, stream.end()});
    ASSERT_EQ(pictures.size(), 8);
    for (const Picture& picture : pictures) EXPECT_EQ(picture.unreadable(), picture.tag < 3);
}

void corrupt(Buffer& bytes, Dice& dice) {
    // Half of the damage goes to the headers.
    const int size = static_cast<int>(bytes.size());
    const int at = dice.below(dice.one_in(2) ? size : std::min(size, 100));
    if (dice.one_in(8)) {
        bytes.resize(at + 1);
    } else if (dice.one_in(4)) {
        std::fill_n(&bytes[at], std::min(size - at, 12), dice.one_in(2) ? 0 : 0xff);
    } else {
        bytes[at] ^= 1 << dice.below(8);
    }
}

TEST(Damage, AtRandomLeavesSoundRecords) {
    const std::array streams{
        write_random_stream(0).stream, write_random_stream(1).stream,
        encode(busy_footage(96, 64, 6), "rect amp tskip cu-lossless qg-size=8 weightb").stream};
    Dice dice(1);
    int damaged = 0;
    for (int round = 0; round < 600; ++round) {
        Stream stream = streams[round % streams.size()];
        stream.resize(6);
        for (int hits = 1 + dice.below(3); hits > 0; --hits) corrupt(stream[dice.below(6)], dice);
        try {
            const std::vector<Picture> pictures = read_pictures(stream);
            EXPECT_TRUE(std::ranges::all_of(pictures, is_sound)) << "round " << round;
            damaged += std::ranges::any_of(pictures, &Picture::damaged);
        } catch (const Unsupported&) {
            ++damaged;
        }
    }
    // A changed sign or raw sample leaves a valid stream.
    EXPECT_GT(damaged, 300);
}

}  // namespace
}  // namespace keyreel::hevc
