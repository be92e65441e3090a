#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

#include "media/convert.hpp"
#include "media/frame.hpp"

namespace keyreel::media {
namespace {

/// Noise across, constant down each row of cells, so that reading fewer rows changes no mean.
template <class Sample>
void check_against_plain_means(AVPixelFormat format, int width, int cell_height) {
    std::mt19937 random(width);
    FramePtr picture = make_frame(width, cell_height * Thumbnail::height, format);
    picture->color_range = AVCOL_RANGE_JPEG;
    const int shift = bit_depth(*picture) - 8;
    std::vector<std::vector<int>> bands(Thumbnail::height, std::vector<int>(width));
    for (auto& band : bands) {
        for (int& value : band) value = static_cast<int>(random() % 256);
    }
    for (int plane = 0; plane < 3; ++plane) {
        const Size size = plane_size(*picture, plane);
        for (int y = 0; y < size.height; ++y) {
            auto* row =
                reinterpret_cast<Sample*>(picture->data[plane] + (y * picture->linesize[plane]));
            for (int x = 0; x < size.width; ++x) {
                row[x] = static_cast<Sample>((plane == 0 ? bands[y / cell_height][x] : 70 * plane)
                                             << shift);
            }
        }
    }

    const Thumbnail thumbnail = make_thumbnail({.picture = std::move(picture)});
    for (std::size_t cell = 0; cell < Thumbnail::luma_cells; ++cell) {
        const std::size_t column = cell % Thumbnail::width;
        const std::size_t left = column * width / Thumbnail::width;
        const std::size_t right = (column + 1) * width / Thumbnail::width;
        double sum = 0;
        for (std::size_t x = left; x < right; ++x) sum += bands[cell / Thumbnail::width][x];
        ASSERT_NEAR(thumbnail.luma[cell], sum / static_cast<double>(right - left), 0.51) << width;
    }
    EXPECT_EQ(std::ranges::count(thumbnail.cb, 70), Thumbnail::chroma_cells);
    EXPECT_EQ(std::ranges::count(thumbnail.cr, 140), Thumbnail::chroma_cells);
}

TEST(Glance, ThumbnailsHoldTheMeansOfTheirCells) {
    for (const int width : {128, 321, 1024, 1090, 2500}) {
        check_against_plain_means<std::uint8_t>(AV_PIX_FMT_YUV420P, width, 2);
        check_against_plain_means<std::uint8_t>(AV_PIX_FMT_YUV411P, width, 9);
        check_against_plain_means<std::uint16_t>(AV_PIX_FMT_YUV444P10, width, 7);
    }
}

}  // namespace
}  // namespace keyreel::media
