#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "features/audio_window.hpp"
#include "keyreel/feature_table.hpp"

namespace keyreel::features {

/// The mean and the peak of a whole signal, which its features depend on.
class SignalLevel {
public:
    void add(std::span<const std::int16_t> samples);

    /// To a mean of zero and a peak of one. There must have been samples.
    [[nodiscard]] Normalisation normalisation() const;

private:
    std::int64_t count_ = 0;
    std::int64_t sum_ = 0;
    std::int16_t lowest_ = std::numeric_limits<std::int16_t>::max();
    std::int16_t highest_ = std::numeric_limits<std::int16_t>::min();
};

/// Measures the 136 audio features of each second, as docs/audio.md defines them. Besides its
/// result, it holds about a minute of the signal.
class AudioMeter {
public:
    /// The signal starts with window `first_window` of the source, and the rows with its second.
    AudioMeter(Normalisation normalisation, std::int64_t first_window, int threads);

    /// The signal's next samples, at `audio_rate`.
    void add(std::span<const std::int16_t> samples);

    /// The rows up to `end_second`. One without a whole window repeats the row before; the first
    /// must have one.
    [[nodiscard]] FeatureTable finish(std::int64_t end_second) &&;

private:
    void measure_held();
    void add_window(const WindowFeatures& features);
    void end_row();

    Normalisation normalisation_;
    int threads_;
    std::int64_t first_second_;
    std::int64_t next_window_;

    std::vector<std::int16_t> held_;  ///< The last window measured, if any, and all after it.
    std::optional<WindowFeatures> last_;
    std::vector<std::vector<float>> second_;   ///< Each feature's windows, then each delta's.
    std::vector<std::vector<float>> columns_;  ///< The means of those, then their deviations.
};

}  // namespace keyreel::features
