#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

// pyAudioAnalysis's short-term features, quirks included. docs/audio.md defines them.

namespace keyreel::features {

inline constexpr int audio_rate = 16'000;
inline constexpr int windows_per_second = 10;
inline constexpr int window_samples = audio_rate / windows_per_second;

using WindowFeatures = std::array<double, 34>;

[[nodiscard]] std::vector<std::string> window_feature_names();

/// A sample s stands for (s − `mean`) × `gain`.
struct Normalisation {
    double mean = 0;
    double gain = 1;
};

/// Fills `features` from as many windows at the end of `samples`. The first one's flux is from the
/// window before it, or zero if `samples` has none.
void measure_windows(std::span<const std::int16_t> samples, Normalisation normalisation,
                     std::span<WindowFeatures> features);

}  // namespace keyreel::features
