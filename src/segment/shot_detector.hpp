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

    /// The frames of the last finished stream that show no clear picture: those of its fades and
    /// dissolves, the opening and closing ones too, and of flashes that white out.
    [[nodiscard]] const std::vector<FrameRange>& blends() const { return blends_; }

private:
    std::vector<FrameRange> blends_;
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace keyreel::segment
