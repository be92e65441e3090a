#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

namespace keyreel::vision {

/// Shi and Tomasi's corners, strongest first: up to 500, over blocks of 5 pixels, at least 3 pixels
/// apart and over 0.3 times as strong as the best. They are those of cv::goodFeaturesToTrack, which
/// takes several times as long.
[[nodiscard]] std::vector<cv::Point2f> find_corners(const cv::Mat1b& grey);

}  // namespace keyreel::vision
