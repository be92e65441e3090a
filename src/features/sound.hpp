#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace keyreel::features {

/// What the level of the sound tells. Times are seconds of the source.
class Sound {
public:
    /// Level that counts as silence, in dBFS.
    static constexpr float quiet = -60;

    /// Silence throughout.
    Sound() = default;

    /// Value i of `decibels` is the level in dBFS of the `step` seconds from `start` + i × `step`.
    Sound(std::vector<float> decibels, double start, double step);

    /// The level of the second from `time` on, in dBFS; at least `quiet`.
    [[nodiscard]] float loudness(double time) const;

    /// The steepest rise of the level in the second from `time` on, in decibels.
    [[nodiscard]] float onset(double time) const;

    /// How rudely a cut at `time` breaks into the sound: 0 in a pause, 1 at the full level of the
    /// seconds around.
    [[nodiscard]] float interruption(double time) const;

private:
    [[nodiscard]] std::span<const float> between(double from, double to) const;
    [[nodiscard]] float peak_between(double from, double to) const;

    std::vector<float> decibels_;
    double start_ = 0;
    double step_ = 1;
    std::vector<float> peaks_;  ///< Around each second from `start_` on.
};

}  // namespace keyreel::features
