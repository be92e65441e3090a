#include "hevc/random_stream.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <map>

namespace keyreel::hevc {
namespace {

/// Luma planes by order count.
using Planes = std::map<int, Buffer>;

/// A sample of a reference at a fractional place, times 64 (clause 8.5.3.3.3.1).
int interpolate(const Buffer& plane, const Picture& size, int x, int y, MotionVector vector) {
    static constexpr std::array<std::array<int, 8>, 4> filters{{{0, 0, 0, 64, 0, 0, 0, 0},
                                                                {-1, 4, -10, 58, 17, -5, 1, 0},
                                                                {-1, 4, -11, 40, 40, -11, 4, -1},
                                                                {0, 1, -5, 17, 58, -10, 4, -1}}};
    const int* const across = filters[vector.x & 3].data();
    const int* const down = filters[vector.y & 3].data();
    const int left = x + (vector.x >> 2) - 3;
    const int top = y + (vector.y >> 2) - 3;
    int sum = 0;
    for (int row = 0; row < 8; ++row) {
        const std::uint8_t* samples =
            &plane[std::clamp(top + row, 0, size.height - 1) * size.width];
        for (int column = 0; column < 8 && down[row] != 0; ++column) {
            sum +=
                down[row] * across[column] * samples[std::clamp(left + column, 0, size.width - 1)];
        }
    }
    return sum >> 6;
}

int predict(const Planes& planes, const Picture& picture, const Block& block, int x, int y) {
    int sum = 0;
    int lists = 0;
    for (int list = 0; list < 2; ++list) {
        if (block.distances[list] == 0) continue;
        sum += interpolate(planes.at(picture.order_count - block.distances[list]), picture, x, y,
                           block.vectors[list]);
        ++lists;
    }
    return std::clamp((sum + 32 * lists) >> (5 + lists), 0, 255);
}

/// Compares the corners of each block, which in noise is proof enough of its place and motion.
void expect_blocks_explain(const Planes& planes, const Picture& picture, const Buffer& raw_luma) {
    for (const Block& block : picture.blocks) {
        for (int corner = 0; corner < 4; ++corner) {
            const int x = block.x + corner % 2 * (block.width - 1);
            const int y = block.y + corner / 2 * (block.height - 1);
            const int at = y * picture.width + x;
            ASSERT_EQ(
                planes.at(picture.order_count)[at],
                block.mode == Mode::intra ? raw_luma[at] : predict(planes, picture, block, x, y))
                << "order count " << picture.order_count << " at " << x << "," << y;
        }
    }
}

void expect_as_written(const Picture& picture, const WrittenPicture& written) {
    expect_whole(picture);
    EXPECT_EQ(picture.order_count, written.order_count);
    EXPECT_EQ(picture.shown, written.shown);
    EXPECT_EQ(picture.slice_data_bits, written.slice_data_bits);
    ASSERT_EQ(picture.ctus.size(), written.ctus.size());
    for (std::size_t at = 0; at < written.ctus.size(); ++at) {
        EXPECT_EQ(picture.ctus[at].mvd_bits, written.ctus[at].mvd_bits);
        EXPECT_EQ(picture.ctus[at].mvd_at_depth_0, written.ctus[at].mvd_at_depth_0);
        EXPECT_EQ(picture.ctus[at].mvd_deeper, written.ctus[at].mvd_deeper);
    }
}

void expect_ffmpeg_agrees(unsigned seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const RandomStream written = write_random_stream(seed);
    const std::vector<Picture> pictures = read_pictures(written.stream, {.blocks = true});
    ASSERT_EQ(pictures.size(), written.pictures.size());

    Planes planes;
    for (const Picture& picture : pictures) {
        if (picture.shown) planes[picture.order_count].resize(picture.width * picture.height);
    }
    const Buffer decoded = decode_luma(written.stream);
    ASSERT_EQ(decoded.size(), planes.size() * planes[0].size());
    for (auto next = decoded.begin(); auto& [order_count, plane] : planes) {
        std::copy_n(next, plane.size(), plane.begin());
        next += std::ssize(plane);
    }
    for (const Picture& picture : pictures) {
        if (picture.shown) {
            expect_blocks_explain(planes, picture, written.pictures[picture.tag].raw_luma);
        }
    }
}

TEST(RandomStreams, MotionExplainsWhatFfmpegDecodes) {
    for (unsigned seed = 0; seed < 24; ++seed) expect_ffmpeg_agrees(seed);
}

// Seed 39 has a slice whose last CTU costs no bit, and so starts at the very end of the data.
TEST(RandomStreams, AreReadAsWritten) {
    for (unsigned seed = 0; seed < 100 && !HasFailure(); ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        const RandomStream written = write_random_stream(seed);
        const std::vector<Picture> pictures = read_pictures(written.stream);
        ASSERT_EQ(pictures.size(), written.pictures.size());
        for (const Picture& picture : pictures) {
            expect_as_written(picture, written.pictures[picture.tag]);
        }
    }
}

}  // namespace
}  // namespace keyreel::hevc
