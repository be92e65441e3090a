#include "segment/shot_detector.hpp"

#include <cstdlib>
#include <utility>

namespace keyreel::segment {

struct ShotDetector::State {
    std::optional<Thumbnail> previous;
    double previous_change = 0;
    std::vector<Boundary> boundaries;
};

ShotDetector::ShotDetector() : state_(std::make_unique<State>()) {}
ShotDetector::ShotDetector(ShotDetector&&) noexcept = default;
ShotDetector& ShotDetector::operator=(ShotDetector&&) noexcept = default;
ShotDetector::~ShotDetector() = default;

void ShotDetector::push(std::int64_t frame, double /*seconds*/, const Thumbnail& picture) {
    if (state_->previous) {
        int sum = 0;
        for (std::size_t i = 0; i < Thumbnail::luma_cells; ++i) {
            sum += std::abs(picture.luma[i] - state_->previous->luma[i]);
        }
        const double change = static_cast<double>(sum) / Thumbnail::luma_cells;
        if (change > 10 + (3 * state_->previous_change)) {
            state_->boundaries.push_back({.frame = frame});
        }
        state_->previous_change = change;
    }
    state_->previous = picture;
}

std::vector<Boundary> ShotDetector::finish() { return std::move(state_->boundaries); }

}  // namespace keyreel::segment
