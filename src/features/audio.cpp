#include "features/audio.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cstddef>
#include <numeric>
#include <string>
#include <utility>

#include "core/parallel_for.hpp"
#include "features/statistics.hpp"

namespace keyreel::features {

void SignalLevel::add(std::span<const std::int16_t> samples) {
    count_ += std::ssize(samples);
    sum_ = std::accumulate(samples.begin(), samples.end(), sum_);
    std::int16_t lowest = lowest_;
    std::int16_t highest = highest_;
    for (const std::int16_t sample : samples) {
        lowest = std::min(lowest, sample);
        highest = std::max(highest, sample);
    }
    lowest_ = lowest;
    highest_ = highest;
}

Normalisation SignalLevel::normalisation() const {
    constexpr double least_peak = 32'768 * 1e-10;
    const double mean = static_cast<double>(sum_) / static_cast<double>(count_);
    return {mean, 1 / (std::max(highest_ - mean, mean - lowest_) + least_peak)};
}

AudioMeter::AudioMeter(Normalisation normalisation, std::int64_t first_window, int threads)
    : normalisation_(normalisation),
      threads_(threads),
      first_second_(first_window / windows_per_second),
      next_window_(first_window),
      second_(2 * WindowFeatures().size()),
      columns_(2 * second_.size()) {}

void AudioMeter::add(std::span<const std::int16_t> samples) {
    constexpr std::size_t batch = 60 * audio_rate;
    held_.insert(held_.end(), samples.begin(), samples.end());
    if (held_.size() >= batch) measure_held();
}

void AudioMeter::measure_held() {
    constexpr std::size_t windows_per_task = 40;
    const std::size_t whole = held_.size() / window_samples;
    const std::size_t known = last_ ? 1 : 0;
    std::vector<WindowFeatures> windows(whole - known);
    parallel_blocks(
        windows.size(), windows_per_task, threads_, [&](std::size_t first, std::size_t end) {
            measure_windows(std::span(held_).first((known + end) * window_samples), normalisation_,
                            std::span(windows).first(end).subspan(first));
        });
    for (const WindowFeatures& features : windows) add_window(features);
    held_.erase(held_.begin(), held_.begin() + ((whole - 1) * window_samples));
}

void AudioMeter::add_window(const WindowFeatures& features) {
    const WindowFeatures before = last_.value_or(features);
    for (std::size_t i = 0; i < features.size(); ++i) {
        second_[i].push_back(static_cast<float>(features[i]));
        second_[features.size() + i].push_back(static_cast<float>(features[i] - before[i]));
    }
    last_ = features;
    if (++next_window_ % windows_per_second == 0) end_row();
}

void AudioMeter::end_row() {
    for (std::size_t i = 0; i < second_.size(); ++i) {
        const Moments moments = moments_of(second_[i]);
        columns_[i].push_back(moments.mean);
        columns_[second_.size() + i].push_back(moments.deviation);
        second_[i].clear();
    }
}

FeatureTable AudioMeter::finish(std::int64_t end_second) && {
    measure_held();
    if (!second_.front().empty()) end_row();

    std::vector<double> times(end_second - first_second_);
    std::iota(times.begin(), times.end(), static_cast<double>(first_second_));
    FeatureTable table(std::move(times));
    auto column = columns_.begin();
    for (const char* statistic : {"mean", "std"}) {
        for (const char* kind : {"", "delta "}) {
            for (const std::string& name : window_feature_names()) {
                const float last = column->back();
                column->resize(table.rows(), last);
                table.add(fmt::format("{}{}_{}", kind, name, statistic), std::move(*column++));
            }
        }
    }
    return table;
}

}  // namespace keyreel::features
