#include "vision/flow.hpp"

#include <cmath>
#include <numbers>
#include <numeric>
#include <opencv2/video/tracking.hpp>
#include <vector>

#include "vision/corners.hpp"

namespace keyreel::vision {
namespace {

/// How the corners of `earlier` moved, by pyramidal Lucas–Kanade. Lost ones are left out.
std::vector<cv::Point2d> flow_vectors(const cv::Mat1b& earlier, const cv::Mat1b& later) {
    constexpr int patch_side = 15;
    constexpr int halvings = 5;
    constexpr int most_steps = 10;
    constexpr double least_step = 0.03;
    const std::vector<cv::Point2f> corners = find_corners(earlier);
    if (corners.empty()) return {};

    std::vector<cv::Point2f> moved;
    std::vector<std::uint8_t> found;
    std::vector<float> errors;  // Only with these are corners that leave the picture lost.
    cv::calcOpticalFlowPyrLK(
        earlier, later, corners, moved, found, errors, {patch_side, patch_side}, halvings,
        {cv::TermCriteria::COUNT | cv::TermCriteria::EPS, most_steps, least_step});
    std::vector<cv::Point2d> vectors;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        if (found[i] != 0) vectors.emplace_back(moved[i] - corners[i]);
    }
    return vectors;
}

/// The root mean square of the angles between the vectors and their mean, in degrees.
double angle_deviation(std::vector<cv::Point2d> vectors) {
    // The direction of a shorter one is noise.
    constexpr double least_length = 0.1;
    std::erase_if(vectors, [](cv::Point2d vector) { return cv::norm(vector) < least_length; });
    if (vectors.empty()) return 0;

    const cv::Point2d sum = std::accumulate(vectors.begin(), vectors.end(), cv::Point2d());
    const double usual = std::atan2(sum.y, sum.x);
    double squares = 0;
    for (const cv::Point2d vector : vectors) {
        const double angle = std::atan2(vector.y, vector.x) - usual;
        squares += std::pow(std::remainder(angle, 2 * std::numbers::pi), 2);
    }
    return std::sqrt(squares / static_cast<double>(vectors.size())) * 180 / std::numbers::pi;
}

}  // namespace

Motion motion_between(const cv::Mat1b& earlier, const cv::Mat1b& later) {
    const std::vector<cv::Point2d> vectors = flow_vectors(earlier, later);
    double length = 0;
    for (const cv::Point2d vector : vectors) {
        length += cv::norm(vector) / static_cast<double>(vectors.size());
    }
    return {.difference = static_cast<float>(cv::norm(earlier, later, cv::NORM_L1) /
                                             static_cast<double>(later.total())),
            .flow = static_cast<float>(length / std::hypot(later.cols, later.rows)),
            .deviation = static_cast<float>(angle_deviation(vectors))};
}

}  // namespace keyreel::vision
