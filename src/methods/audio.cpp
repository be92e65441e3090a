#include "methods/audio.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "core/progress.hpp"
#include "core/ranges.hpp"
#include "features/audio.hpp"
#include "media/audio.hpp"

namespace keyreel::methods {
namespace {

using features::audio_rate;
using features::window_samples;

/// From the start of the window in which the selection starts, and at least that window.
media::SampleRange signal_of(TimeRange selected) {
    const auto sample_at = [](Time time) { return time.floor_to({1, audio_rate}).ticks; };
    const std::int64_t first = sample_at(selected.start) / window_samples * window_samples;
    return {audio_rate, first, std::max(sample_at(selected.end), first + window_samples)};
}

/// Passes a signal's samples on to `take`, and reports that as a stage of the work.
media::TakeSamples with_progress(const RunOptions& run, std::string_view stage, std::int64_t length,
                                 media::TakeSamples take) {
    return [progress = Progress(run, stage), length, take = std::move(take),
            done = 0.0](std::span<const std::int16_t> samples) mutable {
        take(samples);
        done += static_cast<double>(samples.size());
        progress.update(done / static_cast<double>(length));
    };
}

Features with_report(FeatureTable table, const media::SoundReport& sound) {
    Features features{std::move(table), {FeatureSet::audio}, sound.lost, {}};
    for (const TimeRange& range : sound.lost) {
        features.warnings.push_back(fmt::format("sound from {} to {} is damaged or lost",
                                                format_time(range.start, 3),
                                                format_time(range.end, 3)));
    }
    if (!sound.heard)
        features.warnings.emplace_back("no sound: every row has the features of silence");
    return features;
}

/// It reports its progress to `run`, and stops when that asks.
Features measure_sound(const media::Video& video, const RunOptions& run, int threads) {
    const TimeRange selected = video.index().time(video.selection());
    const media::SampleRange signal = signal_of(selected);
    const std::int64_t length = signal.end - signal.first;

    // The level must be known first. A signal too long to keep meanwhile is decoded again.
    constexpr std::int64_t longest_kept = 20 * 60 * audio_rate;
    const bool keeps = length <= longest_kept;
    std::vector<std::int16_t> kept;
    if (keeps) kept.reserve(length);
    features::SignalLevel level;
    const auto note = [&](std::span<const std::int16_t> samples) {
        level.add(samples);
        if (keeps) kept.insert(kept.end(), samples.begin(), samples.end());
    };
    const media::SoundReport sound =
        media::read_mono(video, signal, with_progress(run, "listening", length, note));

    features::AudioMeter meter(level.normalisation(), signal.first / window_samples, threads);
    const media::TakeSamples measure = with_progress(
        run, "measuring", length, std::bind_front(&features::AudioMeter::add, &meter));
    if (!keeps) media::read_mono(video, signal, measure);
    for (std::span rest(kept); !rest.empty();) {
        const std::size_t count = std::min<std::size_t>(rest.size(), audio_rate);
        measure(rest.first(count));
        rest = rest.subspan(count);
    }
    const auto end_second = static_cast<std::int64_t>(std::ceil(selected.end.seconds()));
    return with_report(std::move(meter).finish(end_second), sound);
}

}  // namespace

std::vector<std::string> audio_columns() {
    features::AudioMeter meter({}, 0, 1);
    meter.add(std::vector<std::int16_t>(window_samples));
    const FeatureTable silence = std::move(meter).finish(1);
    std::vector<std::string> names;
    for (const FeatureTable::Column& column : silence.columns()) names.push_back(column.name);
    return names;
}

Features measure_audio(media::Video& video) {
    Features features = measure_sound(video, video.run(), video.threads());
    // What the index shows to be missing, such as the end of a truncated file, is lost here too.
    note_video_losses(features, video.summary_so_far());
    return features;
}

AudioReader::AudioReader(const media::Video& video)
    : pass_on_stop_(video.run().stop, [this] { stop_.request_stop(); }),
      features_(std::async(std::launch::async, [&video, stop = stop_.get_token()] {
          return measure_sound(video, {.stop = stop}, 1);
      })) {}

AudioReader::~AudioReader() { stop_.request_stop(); }

Features AudioReader::finish() && { return features_.get(); }

void note_video_losses(Features& features, Summary met) {
    met.lost.insert(met.lost.end(), features.lost.begin(), features.lost.end());
    features.lost = joined(std::move(met.lost));
    features.warnings.insert(features.warnings.begin(), met.warnings.begin(), met.warnings.end());
}

}  // namespace keyreel::methods
