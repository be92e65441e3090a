#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace keyreel::learn {

/// A smooth convex function, measured at one point.
struct Measurement {
    std::vector<float> point;
    double value = 0;
    std::vector<float> gradient;
};

struct ConvexProblem {
    std::function<Measurement(std::vector<float> point)> measure;
    /// The second derivatives at a point, row after row. Only the lower triangle is read.
    std::function<std::vector<float>(const std::vector<float>& point)> hessian;
    std::size_t hessian_interval = 1;  ///< Steps from one use of `hessian` to the next.
    float tolerance = 0;               ///< No slope at the result is steeper.
};

/// L-BFGS from `start`, with the latest Hessian as its first guess at the curvature. That is
/// much like Newton's method where Hessians are cheap, and plain L-BFGS where they are dear. It
/// also ends after 1,000 steps, or when rounding hides all further descent. `progress` may be
/// empty.
[[nodiscard]] std::vector<float> minimize(const ConvexProblem& problem, std::vector<float> start,
                                          const std::function<void(double)>& progress);

}  // namespace keyreel::learn
