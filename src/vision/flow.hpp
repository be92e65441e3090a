#pragma once

#include <opencv2/core/mat.hpp>

#include "vision/vision.hpp"

namespace keyreel::vision {

/// The pictures have one size.
[[nodiscard]] Motion motion_between(const cv::Mat1b& earlier, const cv::Mat1b& later);

}  // namespace keyreel::vision
