#include "learn/encoder_schedule.hpp"

#include <algorithm>
#include <numeric>

namespace keyreel::learn {

EncoderSchedule::EncoderSchedule(int most_steps, std::span<const float> losses)
    : steps_(most_steps) {
    // The loss is stable when a stretch of steps does hardly better than the stretch before.
    constexpr int stretch = 10 * encoder_round;
    constexpr double least_gain = 0.01;
    const auto sum_before = [&](int end) {
        return std::accumulate(losses.begin() + end - stretch, losses.begin() + end, 0.0);
    };
    for (int end = 2 * stretch; end <= std::ssize(losses); end += stretch) {
        if (sum_before(end) >= (1 - least_gain) * sum_before(end - stretch)) {
            steps_ = std::min(most_steps, end + (end / 3));
            return;
        }
    }
}

double EncoderSchedule::rate(int step) const {
    constexpr double peak = 0.001;
    constexpr double warm_up = 30;
    return peak * std::min({1.0, (step + 1) / warm_up, 4.0 * (steps_ - step) / steps_});
}

}  // namespace keyreel::learn
