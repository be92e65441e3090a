#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/thumbnail.hpp"
#include "keyreel/summary.hpp"

namespace keyreel::segment {

/// Where a shot begins.
struct Boundary {
    std::int64_t frame = 0;  ///< The new shot's first frame; the middle of a gradual transition.
    Transition transition = Transition::cut;
    std::optional<FrameRange> blend;  ///< The mixed frames of a fade or dissolve.

    friend bool operator==(const Boundary&, const Boundary&) = default;
};

/// Finds cuts, fades and dissolves in a stream of frames. It holds a few seconds of them.
class ShotDetector {
public:
    ShotDetector();
    ShotDetector(ShotDetector&&) noexcept;
    ShotDetector& operator=(ShotDetector&&) noexcept;
    ~ShotDetector();

    /// Takes the next frame in display order. Frame numbers ascend, and may have gaps.
    void push(std::int64_t frame, double seconds, const Thumbnail& picture);

    /// Ends the stream. The boundaries ascend strictly, and none is at the first frame pushed.
    [[nodiscard]] std::vector<Boundary> finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace keyreel::segment
