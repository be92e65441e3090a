#include "features/sound.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace keyreel::features {

Sound::Sound(std::vector<float> decibels, double start, double step)
    : decibels_(std::move(decibels)), start_(start), step_(step) {
    constexpr double reach = 2;
    for (float& level : decibels_) level = std::max(level, quiet);
    peaks_.resize(1 + static_cast<std::size_t>(static_cast<double>(decibels_.size()) * step));
    for (std::size_t second = 0; second < peaks_.size(); ++second) {
        const double time = start + static_cast<double>(second);
        peaks_[second] = peak_between(time - reach, time + 1 + reach);
    }
}

std::span<const float> Sound::between(double from, double to) const {
    const auto at = [&](double time) {
        return decibels_.begin() +
               std::clamp(std::lround((time - start_) / step_), 0L, std::ssize(decibels_));
    };
    return {at(from), at(to)};
}

float Sound::peak_between(double from, double to) const {
    float peak = quiet;
    for (const float level : between(from, to)) peak = std::max(peak, level);
    return peak;
}

float Sound::loudness(double time) const {
    const auto levels = between(time, time + 1);
    if (levels.empty()) return quiet;
    float power = 0;
    for (const float level : levels) power += std::pow(10.0F, level / 10);
    return 10 * std::log10(power / static_cast<float>(levels.size()));
}

float Sound::onset(double time) const {
    // Rising over the recent peak, and not over the last value, leaves out syllables and beats.
    constexpr double memory = 0.5;
    constexpr int parts = 10;
    float steepest = 0;
    for (int part = 0; part < parts; ++part) {
        const double at = time + (static_cast<double>(part) / parts);
        if (at - memory < start_) continue;
        steepest = std::max(steepest,
                            peak_between(at, at + (1.0 / parts)) - peak_between(at - memory, at));
    }
    return steepest;
}

float Sound::interruption(double time) const {
    if (peaks_.empty()) return 0;
    constexpr float depth_of_pause = 25;
    const auto second = std::clamp(static_cast<long>(time - start_), 0L, std::ssize(peaks_) - 1);
    const float pause = std::max(peaks_[second] - depth_of_pause, quiet);
    const auto within = [&](double reach) {
        return std::max(peak_between(time - reach, time + reach) - pause, 0.0F) / depth_of_pause;
    };
    // A gap inside a word is quiet over the short reach only.
    return std::min((0.6F * within(0.04)) + (0.4F * within(0.12)), 1.0F);
}

}  // namespace keyreel::features
