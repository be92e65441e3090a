#pragma once

#include <span>

namespace keyreel::learn {

/// Losses are judged and reported in rounds of this many steps.
inline constexpr int encoder_round = 50;

/// The course of an autoencoder's training. It follows from the losses so far and nothing else, so
/// a resumed run keeps to it. Steps count from 0.
class EncoderSchedule {
public:
    /// `losses` has one for each step done.
    EncoderSchedule(int most_steps, std::span<const float> losses);

    /// How many steps there will be, unless the loss turns stable later.
    [[nodiscard]] int steps() const { return steps_; }

    /// Adam's rate: it warms up, holds, and falls to nothing over the last quarter of the steps.
    [[nodiscard]] double rate(int step) const;

private:
    int steps_;
};

}  // namespace keyreel::learn
