#include <gtest/gtest.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect.hpp>
#include <tuple>
#include <vector>

#include "learn/each_instruction_set.hpp"
#include "vision/colours.hpp"
#include "vision/corners.hpp"
#include "vision/faces.hpp"

namespace keyreel::vision {
namespace {

cv::Mat1b mottled(cv::Size size, int seed) {
    cv::Mat1b picture(size);
    cv::RNG(seed).fill(picture, cv::RNG::UNIFORM, 0, 256);
    cv::GaussianBlur(picture, picture, {}, 1.5);
    return picture;
}

void draw_face(cv::Mat1b& picture, cv::Point middle, int radius) {
    const auto blob = [&](double x, double y, double across, double down, int level) {
        cv::ellipse(picture, middle + cv::Point(cv::Point2d(x, y) * radius),
                    cv::Size2d(across * radius, down * radius), 0, 0, 360, level, cv::FILLED);
    };
    blob(0, 0, 0.9, 1.15, 200);
    for (const double side : {-0.38, 0.38}) blob(side, -0.25, 0.24, 0.14, 70);
    blob(0, 0.25, 0.16, 0.06, 140);
    blob(0, 0.55, 0.34, 0.08, 100);
}

std::vector<cv::Rect> in_reading_order(std::vector<cv::Rect> boxes) {
    std::ranges::sort(boxes, {}, [](cv::Rect box) { return std::tuple(box.y, box.x, box.area()); });
    return boxes;
}

TEST(Faces, AreThoseOfOpenCvWindowForWindow) {
    cv::CascadeClassifier reference(KEYREEL_FACE_CASCADE);
    // The widest, with a face at each edge; and one with fewer windows in a row than lanes.
    cv::Mat1b wide = mottled({measured_side, 110}, 1);
    draw_face(wide, {16, 30}, 13);
    draw_face(wide, {250, 55}, 40);
    draw_face(wide, {478, 80}, 20);
    cv::Mat1b narrow = mottled({37, 60}, 2);
    draw_face(narrow, {18, 30}, 13);

    for (cv::Mat1b picture : {wide, narrow}) {
        cv::GaussianBlur(picture, picture, {}, 0.8);
        std::vector<cv::Rect> windows;
        reference.detectMultiScale(picture, windows, 1.3, 0);
        std::vector<cv::Rect> faces;
        reference.detectMultiScale(picture, faces, 1.3, 5);
        EXPECT_FALSE(windows.empty());
        EXPECT_EQ(faces.empty(), picture.cols == narrow.cols);

        learn::for_each_instruction_set([&] {
            std::vector<cv::Rect> ours = face_windows(picture);
            for (cv::Rect& window : ours) window &= cv::Rect({}, picture.size());
            EXPECT_EQ(in_reading_order(ours), in_reading_order(windows));
        });
        EXPECT_EQ(in_reading_order(find_faces(picture)), in_reading_order(faces));
    }
}

TEST(Corners, AreThoseOfOpenCv) {
    // The last has more than the 500 that are kept.
    for (const cv::Size size : {cv::Size(5, 7), {33, 4}, {64, 47}, {400, 300}}) {
        const cv::Mat1b picture = mottled(size, size.width);
        std::vector<cv::Point2f> expected;
        cv::goodFeaturesToTrack(picture, expected, 500, 0.3, 3, cv::noArray(), 5);
        EXPECT_EQ(find_corners(picture), expected) << size;
        EXPECT_EQ(expected.size() == 500, size.width == 400);
    }
    EXPECT_TRUE(find_corners(cv::Mat1b(20, 20, std::uint8_t{90})).empty());
}

TEST(Colours, AreCountedAsDefined) {
    constexpr int count = 20'001;
    std::vector<std::uint8_t> rgb;
    std::vector<std::uint8_t> grey;
    std::array<int, Colours().size()> expected{};
    cv::RNG random(3);
    for (int i = 0; i < count; ++i) {
        // Dark pixels often lie exactly on the edge of a bin.
        const int end = i % 2 == 0 ? 256 : 9;
        const std::array<int, 4> levels{random.uniform(0, end), random.uniform(0, end),
                                        random.uniform(0, end), random.uniform(0, end)};
        rgb.insert(rgb.end(), levels.begin(), levels.begin() + 3);
        grey.push_back(levels[3]);
        for (int plane = 0; plane < 4; ++plane) ++expected[(8 * plane) + (levels[plane] / 32)];
        const auto [least, most] = std::minmax({levels[0], levels[1], levels[2]});
        const int sum = levels[0] + levels[1] + levels[2];
        ++expected[32 + (most == 0 ? 0 : std::min(8 * (most - least) / most, 7))];
        ++expected[40 + (10 * ((3 * most) - sum) / (4 * (sum + 3)))];
    }
    const Colours colours = colours_of(rgb, grey);
    for (std::size_t bin = 0; bin < colours.size(); ++bin) {
        EXPECT_FLOAT_EQ(colours[bin], static_cast<float>(expected[bin]) / count) << bin;
    }
}

}  // namespace
}  // namespace keyreel::vision
