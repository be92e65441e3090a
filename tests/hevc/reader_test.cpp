#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "hevc/nal.hpp"
#include "hevc/random_stream.hpp"
#include "hevc/x265_stream.hpp"

namespace keyreel::hevc {
namespace {

/// Pictures 0 to 11, with an open GOP that starts at picture 8.
Stream open_gops() {
    return encode(busy_footage(128, 64, 12), "keyint=8 bframes=3 b-adapt=0 scenecut=0").stream;
}

void expect_same(std::span<const Picture> found, std::span<const Picture> expected) {
    ASSERT_EQ(found.size(), expected.size());
    for (std::size_t at = 0; at < found.size(); ++at) {
        expect_whole(found[at]);
        EXPECT_TRUE(same_content(found[at], expected[at])) << at;
    }
}

void append_sized(Buffer& to, Bytes unit, int length_size) {
    while (length_size-- > 0) to.push_back(unit.size() >> (8 * length_size));
    append(to, unit);
}

TEST(Reader, GivesTheSameInOrderAtAnyThreadCount) {
    Stream stream;
    for (unsigned seed = 0; seed < 4; ++seed) {
        std::ranges::move(write_random_stream(seed).stream, std::back_inserter(stream));
    }
    const std::vector<Picture> alone = read_pictures(stream);
    for (const int threads : {1, 2, 7}) {
        const std::vector<Picture> pictures = read_pictures(stream, {.threads = threads});
        expect_same(pictures, alone);
        EXPECT_TRUE(std::ranges::is_sorted(pictures, {}, &Picture::tag));
    }
}

TEST(Reader, KeepsFewPicturesWaiting) {
    const Stream stream = write_random_stream(1).stream;
    int waiting = 0;
    Reader reader({}, {.threads = 2}, [&](const Picture&) { return [&] { --waiting; }; });
    for (std::size_t at = 0; at < 5 * stream.size(); ++at) {
        ++waiting;
        reader.push(stream[at % stream.size()], 0);
        ASSERT_LE(waiting, 12);
    }
}

TEST(Reader, PassesOnWhatTheCallerThrows) {
    const Buffer bytes = joined(write_random_stream(2).stream);
    for (const int threads : {0, 3}) {
        Reader reader({}, {.threads = threads}, [](const Picture& picture) -> Reader::Deliver {
            if (picture.order_count == 5) throw Cancelled();
            return {};
        });
        EXPECT_THROW((reader.push(bytes, 0), reader.finish()), Cancelled);
    }
}

TEST(Reader, TakesLengthPrefixesWithAnHvccRecord) {
    const Stream stream = open_gops();
    for (const int length_size : {2, 4}) {
        Buffer record(23, 1);
        record[21] = 0xfc + length_size - 1;
        record[22] = 0;
        Stream prefixed;
        for (const Buffer& access_unit : stream) {
            prefixed.emplace_back();
            for (const Bytes unit : split_access_unit(access_unit, 0).units) {
                if (NalHeader(unit).is_slice()) {
                    append_sized(prefixed.back(), unit, length_size);
                    continue;
                }
                ++record[22];
                append(record, Buffer{static_cast<std::uint8_t>(unit[0] >> 1), 0, 1});
                append_sized(record, unit, 2);
            }
        }
        expect_same(read_pictures(prefixed, {}, record), read_pictures(stream));
    }
}

TEST(Reader, GivesEachPictureOfOneAccessUnit) {
    const Stream stream = open_gops();
    expect_same(read_pictures({joined(stream)}), read_pictures(stream));
}

TEST(Reader, HidesLeadingPicturesWhoseReferencesAreCutOff) {
    const Stream stream = open_gops();
    const std::vector<Picture> whole = read_pictures(stream);
    EXPECT_TRUE(std::ranges::all_of(whole, &Picture::shown));
    const auto cra = std::ranges::find(whole, 8, &Picture::order_count)->tag;
    const Stream tail(stream.begin() + cra, stream.end());

    Stream after_an_end = stream;
    append(after_an_end[cra - 1], Buffer{0, 0, 1, 36 << 1, 1});
    for (const Stream& cut : {tail, after_an_end}) {
        const std::vector<Picture> pictures = read_pictures(cut);
        const auto from_cra = std::span(pictures).last(tail.size());
        ASSERT_LT(from_cra[1].order_count, 8);
        for (auto at = cra; const Picture& picture : from_cra) {
            EXPECT_EQ(picture.shown, picture.order_count >= 8);
            EXPECT_TRUE(picture.ctus == whole[at].ctus);
            if (picture.shown) expect_same({&picture, 1}, {&whole[at], 1});
            ++at;
        }
    }
}

TEST(Reader, FollowsNewParameterSets) {
    Stream stream = open_gops();
    std::vector<Picture> expected = read_pictures(stream);
    const Stream other = encode(busy_footage(96, 80, 4), "ctu=16 tskip no-signhide", 10).stream;
    std::ranges::copy(other, std::back_inserter(stream));
    std::ranges::move(read_pictures(other), std::back_inserter(expected));
    expect_same(read_pictures(stream, {.threads = 2}), expected);
}

TEST(Reader, PassesOverWhatIsNotTheBaseLayersSyntax) {
    const Stream stream = open_gops();
    Stream laden;
    for (const Buffer& access_unit : stream) {
        Buffer& out = laden.emplace_back(access_unit);
        append(out, Buffer{0, 0, 3, 0, 0, 3});                   // cabac_zero_words
        append(out, Buffer{0, 0, 1, 38 << 1, 1, 0xff, 0x80});    // Filler.
        append(out, Buffer{0, 0, 1, 62 << 1, 1, 25, 8, 9});      // Dolby Vision's metadata.
        append(out, Buffer{0, 0, 1, 33 << 1, 9, 1, 2, 3});       // Layer 1's parameters,
        append(out, Buffer{0, 0, 1, 1 << 1, 9, 0xc0, 5, 0, 0});  // and its slice.
    }
    expect_same(read_pictures(laden), read_pictures(stream));
}

TEST(Reader, RefusesOtherProfiles) {
    const Footage footage = busy_footage(64, 64, 2);
    EXPECT_THROW(read_pictures(encode(footage, "", 8, true).stream), Unsupported);
    EXPECT_THROW(read_pictures(encode(footage, "", 12).stream), Unsupported);
    EXPECT_THROW(read_pictures(encode(footage, "keyint=1").stream), Unsupported);
}

TEST(Reader, ReadsDevicesFilesToTheirLastBits) {
    const char* corpus = std::getenv("KEYREEL_CORPUS");
    if (corpus == nullptr) GTEST_SKIP() << "KEYREEL_CORPUS is not set";
    const auto read_file = [&](const char* name) {
        return read_pictures({run_ffmpeg(std::filesystem::path(corpus) / "formats" / name,
                                         "-v fatal -an -c copy -f hevc")});
    };
    for (const auto& [name, count] : {std::pair{"editlist_hevc_hlg_rot90.mp4", 86U},
                                      {"hdr10_pq_hevc_tiles.mp4", 28U},
                                      {"iphone14pro_hevc_dolbyvision_rot90.mov", 5U}}) {
        SCOPED_TRACE(name);
        const std::vector<Picture> pictures = read_file(name);
        EXPECT_EQ(pictures.size(), count);
        for (const Picture& picture : pictures) expect_whole(picture);
    }
    EXPECT_THROW(read_file("hevc_444_12bit.mp4"), Unsupported);
}

}  // namespace
}  // namespace keyreel::hevc
