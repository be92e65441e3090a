#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

namespace keyreel::vision {

/// The windows that OpenCV's frontal face cascade accepts, at sizes that grow by 1.3. The picture
/// is at most `measured_side` wide. Throws Error if the cascade's file is missing.
[[nodiscard]] std::vector<cv::Rect> face_windows(const cv::Mat1b& grey);

/// One box for each group of more than five such windows.
[[nodiscard]] std::vector<cv::Rect> find_faces(const cv::Mat1b& grey);

}  // namespace keyreel::vision
