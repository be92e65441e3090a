#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "select/footage.hpp"

namespace keyreel::select {

/// Everything that speaks for or against a clip, on one scale: a cost of 1 weighs as much as a
/// second of importance 1. It reflects what was known of the footage when it was made.
class ClipCosts {
public:
    /// Of an edge that breaks into the sound at its loudest.
    static constexpr float interruption = 3;

    /// Of an edge that leaves a glimpse of another shot in the clip.
    static constexpr float stray = 100;

    /// Of an edge that is no joint.
    static constexpr float barred = std::numeric_limits<float>::infinity();

    /// `footage` must outlive it.
    ClipCosts(const Footage& footage, Budget budget);

    [[nodiscard]] const Footage& footage() const { return footage_; }
    [[nodiscard]] double budget() const { return budget_.seconds; }

    /// A clip shorter than this many seconds is hard to follow.
    [[nodiscard]] double shortest() const;

    /// When `frame` starts. It may be the range's end.
    [[nodiscard]] double time(std::int64_t frame) const { return footage_.index.seconds(frame); }
    [[nodiscard]] double seconds(FrameRange clip) const {
        return time(clip.end) - time(clip.first);
    }
    [[nodiscard]] double seconds(std::span<const FrameRange> clips) const;

    /// The first frame from `seconds` on, within the range or at its end.
    [[nodiscard]] std::int64_t frame_at(double seconds) const;

    /// The place of the second that `frame` starts in, in the footage's importance and looks.
    [[nodiscard]] std::size_t second_of(std::int64_t frame) const;

    /// Of a clip starting at `frame`, and of one ending before it.
    [[nodiscard]] float opening(std::int64_t frame) const { return mark(frame).opening; }
    [[nodiscard]] float closing(std::int64_t frame) const { return mark(frame).closing; }

    /// Importance times seconds. Flawed frames take from it. Negative for a range that is reversed.
    [[nodiscard]] double worth(FrameRange clip) const {
        return mark(clip.end).worth_before - mark(clip.first).worth_before;
    }

    [[nodiscard]] double flawed_seconds(FrameRange clip) const;

    /// Of all clips together lasting `total` seconds, and whether that meets the budget.
    [[nodiscard]] double length_cost(double total) const;
    [[nodiscard]] bool meets_budget(double total) const;

    /// The frames to try clips from: the best in each second.
    [[nodiscard]] std::vector<std::int64_t> starts() const;

private:
    /// The instant before a frame.
    struct Mark {
        float opening = 0;
        float closing = 0;
        double worth_before = 0;
    };

    [[nodiscard]] const Mark& mark(std::int64_t frame) const {
        return marks_[frame - footage_.range.first];
    }
    void add_worth();
    void add_cuts();
    void bar_all_but(std::span<const std::int64_t> joints, float Mark::* edge);

    const Footage& footage_;
    Budget budget_;
    std::vector<Mark> marks_;   ///< For each frame of the range, and its end.
    std::vector<bool> flawed_;  ///< For each frame of the range.
};

}  // namespace keyreel::select
