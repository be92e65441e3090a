#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>

#include "core/thumbnail.hpp"
#include "segment/blend_change.hpp"
#include "segment/shot_measures.hpp"

namespace keyreel::segment {

/// A frame's place among those pushed, from zero. Unlike frame numbers, positions have no gaps.
/// The "step" at a position is the change into that frame from the one before.
using Position = std::int64_t;

/// A frame, with the measures that every frame gets.
struct Sample {
    std::int64_t frame = 0;
    double seconds = 0;
    float brightness = 0;  ///< Of the whole frame.
    Tone tone;             ///< Of what lies inside its bars.
    float step = 0;        ///< The `difference` from the frame before.
    Thumbnail picture;
};

/// The recent frames of a video. Dear measures are taken once, when first asked for.
class FrameWindow {
public:
    void push(std::int64_t frame, double seconds, const Thumbnail& picture);

    void drop_first();

    [[nodiscard]] Position first() const { return first_; }
    [[nodiscard]] Position last() const { return first_ + std::ssize(entries_) - 1; }
    [[nodiscard]] bool has(Position at) const { return at >= first() && at <= last(); }
    [[nodiscard]] bool has_step(Position at) const { return has(at - 1) && has(at); }

    [[nodiscard]] const Sample& operator[](Position at) const { return entry(at).sample; }

    /// How far apart two frames are in time, in either order.
    [[nodiscard]] double seconds_between(Position a, Position b) const;

    /// The `pattern_mismatch` of two frames, or of a step.
    [[nodiscard]] float mismatch(Position from, Position to) const;
    [[nodiscard]] float mismatch(Position step) const { return mismatch(step - 1, step); }

    /// The `Change::in_place` of a step.
    [[nodiscard]] const Change& change_in_place(Position step) const;

private:
    struct Entry {
        Sample sample;
        mutable std::map<Position, float> mismatch_from;
        mutable std::unique_ptr<Change> change_in_place;
    };

    [[nodiscard]] const Entry& entry(Position at) const { return entries_.at(at - first_); }

    std::deque<Entry> entries_;
    Position first_ = 0;
};

}  // namespace keyreel::segment
