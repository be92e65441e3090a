#include "vision/faces.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect.hpp>
#include <stdexcept>

#include "keyreel/error.hpp"
#include "vision/cascade.hpp"

// This follows cv::CascadeClassifier::detectMultiScale, which tries one window at a time.

namespace keyreel::vision {
namespace {

Stump read_stump(const cv::FileNode& node, const std::vector<cv::FileNode>& features,
                 SumLayout layout) {
    const cv::FileNode test = node["internalNodes"];
    const cv::FileNode votes = node["leafValues"];
    Stump stump{.threshold = test[3], .vote_below = votes[0], .vote_above = votes[1]};
    for (std::size_t i = 0; const cv::FileNode& box : features.at(int{test[2]})["rects"]) {
        stump.rectangles.at(i) = layout.corners(box[0], box[1], box[2], box[3]);
        stump.weights[i++] = box[4];
    }
    return stump;
}

/// For windows one pixel apart, and two.
std::array<Cascade, 2> read_cascades() {
    if (!std::filesystem::exists(KEYREEL_FACE_CASCADE)) {
        throw Error(KEYREEL_FACE_CASCADE
                    ": OpenCV's face cascade is missing; install OpenCV again");
    }
    // A stage's threshold is the sum of some face's votes, which rounding must not reject.
    constexpr float slack = 1e-5F;
    const cv::FileStorage file(KEYREEL_FACE_CASCADE, cv::FileStorage::READ);
    std::vector<cv::FileNode> features;
    for (const cv::FileNode& feature : file["cascade"]["features"]) features.push_back(feature);

    std::array<Cascade, 2> cascades{{{.layout = {1}}, {.layout = {2}}}};
    for (Cascade& cascade : cascades) {
        for (const cv::FileNode& node : file["cascade"]["stages"]) {
            Stage& stage = cascade.stages.emplace_back();
            stage.least_votes = float{node["stageThreshold"]} - slack;
            for (const cv::FileNode& stump : node["weakClassifiers"]) {
                stage.stumps.push_back(read_stump(stump, features, cascade.layout));
            }
        }
    }
    return cascades;
}

/// Integral images of pictures and of their squares.
class Integrals {
public:
    explicit Integrals(int most_rows)
        : sums_((most_rows + 1) * SumLayout::stride), squares_(sums_.size()) {}

    /// Row 0 and the sum at (0, y) are never written, and so stay zero in either layout.
    void fill(const cv::Mat1b& grey, SumLayout layout) {
        const int width = grey.cols;
        for (int y = 0; y < grey.rows; ++y) {
            const std::uint8_t* pixels = grey[y];
            std::uint32_t* sums = &sums_[layout.at(0, y + 1)];
            std::uint32_t* squares = &squares_[layout.at(0, y + 1)];
            std::uint32_t sum = 0;
            std::uint32_t square = 0;
            for (int x = 0; x < width; ++x) {
                const int at = layout.at(x + 1, 0);
                const std::uint32_t level = pixels[x];
                sums[at] = sums[at - SumLayout::stride] + (sum += level);
                squares[at] = squares[at - SumLayout::stride] + (square += level * level);
            }
        }
    }

    [[nodiscard]] WindowRow row(int y, int count) const {
        return {&sums_[y * SumLayout::stride], &squares_[y * SumLayout::stride], count};
    }

private:
    std::vector<std::uint32_t> sums_;
    std::vector<std::uint32_t> squares_;
};

int times_scale(int pixels, float scale) { return cvRound(static_cast<float>(pixels) * scale); }
int over_scale(int pixels, float scale) { return cvRound(static_cast<float>(pixels) / scale); }

}  // namespace

std::vector<cv::Rect> face_windows(const cv::Mat1b& grey) {
    if (grey.cols > measured_side) throw std::logic_error("too wide a picture to find faces in");
    constexpr double growth = 1.3;
    static const std::array<Cascade, 2> cascades = read_cascades();

    std::vector<cv::Rect> windows;
    Integrals integrals(grey.rows);
    cv::Mat1b reduced;
    double factor = 1;
    while (cvRound(window_side * factor) <= std::min(grey.cols, grey.rows)) {
        const auto scale = static_cast<float>(factor);
        factor *= growth;
        const int step = scale < 2 ? 2 : 1;
        const Cascade& cascade = cascades[step - 1];
        cv::resize(grey, reduced, {over_scale(grey.cols, scale), over_scale(grey.rows, scale)}, 0,
                   0, cv::INTER_LINEAR_EXACT);
        integrals.fill(reduced, cascade.layout);

        const int side = times_scale(window_side, scale);
        const int count = (reduced.cols - window_side + step) / step;
        for (int y = 0; y + window_side <= reduced.rows; y += step) {
            for (const int place : passing_windows(cascade, integrals.row(y, count))) {
                windows.emplace_back(times_scale(place * step, scale), times_scale(y, scale), side,
                                     side);
            }
        }
    }
    return windows;
}

std::vector<cv::Rect> find_faces(const cv::Mat1b& grey) {
    constexpr int neighbours = 5;
    std::vector<cv::Rect> faces = face_windows(grey);
    cv::groupRectangles(faces, neighbours);
    for (cv::Rect& face : faces) face &= cv::Rect({}, grey.size());
    return faces;
}

}  // namespace keyreel::vision
