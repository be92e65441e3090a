#include "vision/corners.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <opencv2/imgproc.hpp>
#include <tuple>

namespace keyreel::vision {
namespace {

constexpr int corner_block = 5;

/// For each column, the sum of the products of two gradients over the latest rows.
class ColumnSums {
public:
    ColumnSums(const cv::Mat1s& first, const cv::Mat1s& second)
        : first_(first), second_(second), sums_(first.cols) {}

    /// Rows come in order. Each pushes out the one a block before it.
    void take_row(int y) {
        combine(y, std::plus());
        if (y >= corner_block) combine(y - corner_block, std::minus());
    }

    /// The sum over the block that starts in column `x`.
    [[nodiscard]] float block(int x) const {
        std::int32_t sum = 0;
        for (int i = 0; i < corner_block; ++i) sum += sums_[x + i];
        return static_cast<float>(sum);
    }

private:
    void combine(int y, auto operation) {
        const std::int16_t* first = first_[y];
        const std::int16_t* second = second_[y];
        for (std::size_t x = 0; x < sums_.size(); ++x) {
            sums_[x] = operation(sums_[x], first[x] * second[x]);
        }
    }

    const cv::Mat1s& first_;
    const cv::Mat1s& second_;
    std::vector<std::int32_t> sums_;
};

/// Twice the lesser eigenvalue of the gradients' covariance in the block around each pixel.
cv::Mat1f corner_strengths(const cv::Mat1b& grey) {
    constexpr int reach = corner_block / 2;
    cv::Mat1s across;
    cv::Mat1s down;
    cv::spatialGradient(grey, across, down);
    for (cv::Mat1s* gradient : {&across, &down}) {
        cv::copyMakeBorder(*gradient, *gradient, reach, reach, reach, reach, cv::BORDER_DEFAULT);
    }
    ColumnSums xx(across, across);
    ColumnSums xy(across, down);
    ColumnSums yy(down, down);
    cv::Mat1f strengths(grey.size());
    for (int y = 0; y < across.rows; ++y) {
        for (ColumnSums* sums : {&xx, &xy, &yy}) sums->take_row(y);
        if (y < 2 * reach) continue;
        float* row = strengths[y - (2 * reach)];
        for (int x = 0, width = grey.cols; x < width; ++x) {
            const float gap = xx.block(x) - yy.block(x);
            const float shear = 2 * xy.block(x);
            row[x] = xx.block(x) + yy.block(x) - std::sqrt((gap * gap) + (shear * shear));
        }
    }
    return strengths;
}

bool is_peak(const cv::Mat1f& strengths, int y, int x) {
    float most = 0;
    for (int row = y - 1; row <= y + 1; ++row) {
        most = std::max({most, strengths(row, x - 1), strengths(row, x), strengths(row, x + 1)});
    }
    return strengths(y, x) == most;
}

}  // namespace

std::vector<cv::Point2f> find_corners(const cv::Mat1b& grey) {
    constexpr std::size_t most_corners = 500;
    constexpr float least_share = 0.3F;
    constexpr float least_distance = 3;
    if (std::min(grey.cols, grey.rows) < 3) return {};

    const cv::Mat1f strengths = corner_strengths(grey);
    const float threshold = least_share * static_cast<float>(cv::norm(strengths, cv::NORM_INF));
    std::vector<std::tuple<float, int, int>> peaks;
    for (int y = 1; y + 1 < grey.rows; ++y) {
        const float* row = strengths[y];
        for (int x = 1, end = grey.cols - 1; x < end; ++x) {
            if (row[x] > threshold && is_peak(strengths, y, x)) peaks.emplace_back(row[x], y, x);
        }
    }
    std::ranges::sort(peaks, std::greater());

    std::vector<cv::Point2f> corners;
    for (const auto& [strength, y, x] : peaks) {
        const cv::Point2f peak = cv::Point(x, y);
        const auto is_near = [&](cv::Point2f corner) {
            return (corner - peak).dot(corner - peak) < least_distance * least_distance;
        };
        if (std::ranges::none_of(corners, is_near)) corners.push_back(peak);
        if (corners.size() == most_corners) break;
    }
    return corners;
}

}  // namespace keyreel::vision
