#include "select/view.hpp"

#include <cmath>
#include <utility>

namespace keyreel::select {

bool View::repeats(const View& other) const {
    constexpr float surely_different = 0.25F;
    return appearance.distance(other.appearance) < surely_different &&
           same_picture(thumbnail, other.thumbnail);
}

void View::absorb(const View& other) {
    const double all_seconds = seconds + other.seconds;
    const std::int64_t all_frames = frames + other.frames;
    // The one that already stands for more is more typical, unless the other is clearly sharper.
    const auto merit = [](const View& view) {
        return std::pair(!view.flawed,
                         view.worth * view.sharpness *
                             (1 + (0.08F * std::log2(static_cast<float>(view.frames)))));
    };
    if (merit(other) > merit(*this)) *this = other;
    seconds = all_seconds;
    frames = all_frames;
}

double seconds_of(std::span<const View> views) {
    return views.back().start + views.back().seconds - views.front().start;
}

}  // namespace keyreel::select
