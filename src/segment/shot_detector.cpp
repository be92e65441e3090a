#include "segment/shot_detector.hpp"

#include <utility>

#include "segment/blend_dissolve.hpp"
#include "segment/blend_fade.hpp"
#include "segment/cut_finder.hpp"
#include "segment/shot_finding.hpp"
#include "segment/shot_window.hpp"

namespace keyreel::segment {
namespace {

// How far the finders can see each way. The counts hold where times are sparse, or stand still.
constexpr double reach_seconds = 3.5;
constexpr Position least_reach = 12;
constexpr Position most_reach = 1024;

}  // namespace

struct ShotDetector::State {
    FrameWindow window;
    Position next = 0;  // The first frame that the finders have not examined.
    FadeFinder fades;
    DissolveFinder dissolves;
    std::vector<Finding> findings;

    [[nodiscard]] bool beyond_reach(Position at) const {
        const Position frames = std::abs(at - next);
        return frames > most_reach ||
               (frames > least_reach && window.seconds_between(at, next) > reach_seconds);
    }

    void examine_next() {
        while (window.first() < next && beyond_reach(window.first() + 1)) {
            window.drop_first();
        }
        if (is_cut(window, next)) {
            const std::int64_t frame = window[next].frame;
            findings.push_back(transition_over(Transition::cut, {frame, frame}));
        }
        fades.examine(window, next, findings);
        dissolves.examine(window, next, findings);
        ++next;
    }
};

ShotDetector::ShotDetector() : state_(std::make_unique<State>()) {}
ShotDetector::ShotDetector(ShotDetector&&) noexcept = default;
ShotDetector& ShotDetector::operator=(ShotDetector&&) noexcept = default;
ShotDetector::~ShotDetector() = default;

void ShotDetector::push(std::int64_t frame, double seconds, const Thumbnail& picture) {
    state_->window.push(frame, seconds, picture);
    while (state_->beyond_reach(state_->window.last())) {
        state_->examine_next();
    }
}

std::vector<Boundary> ShotDetector::finish() {
    const std::unique_ptr<State> state = std::exchange(state_, std::make_unique<State>());
    while (state->window.has(state->next)) {
        state->examine_next();
    }
    state->fades.finish(state->findings);

    std::vector<Boundary> boundaries;
    blends_.clear();
    for (const Finding& finding : settle(std::move(state->findings))) {
        if (finding.begins_shot) boundaries.push_back(finding.boundary);
        if (finding.boundary.blend) blends_.push_back(*finding.boundary.blend);
    }
    return boundaries;
}

}  // namespace keyreel::segment
